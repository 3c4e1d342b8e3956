// Decompresses every log under a folder and does nothing else, as the floor for `scan`: `node decompress.mjs FOLDER`.
// It prints the decompressed size.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import zlib from 'node:zlib'

const [folder] = process.argv.slice(2)
let bytes = 0
for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
  if (!name.endsWith('.zstd')) continue
  const decoder = zlib.createZstdDecompress({ chunkSize: 1 << 20 })
  decoder.end(readFileSync(join(folder, name)))
  for await (const chunk of decoder) bytes += chunk.length
}
console.log(bytes)
