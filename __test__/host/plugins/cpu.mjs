// A DSH plugin for the benchmark: writes the processor time of the whole host, in microseconds, when it exits.
import { writeFileSync } from 'node:fs'

export function apply(_, { file }) {
  process.on('exit', () => {
    const { user, system } = process.cpuUsage()
    writeFileSync(file, String(user + system))
  })
}
