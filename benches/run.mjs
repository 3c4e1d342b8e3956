import { benchDeltas } from './deltas.mjs'

await benchDeltas({ corpus: process.argv[2] })
