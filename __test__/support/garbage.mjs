import { setImmediate as nextTurn } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'

setFlagsFromString('--expose-gc')
const gc = runInNewContext('gc')

/** Native memory is freed by finalizers, which run in the turn after a collection. */
export async function collectGarbage() {
  gc()
  await nextTurn()
}
