// Reads labelled model output from JSON Lines files.
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'

/**
 * @typedef {object} Sample
 * @property {string} text
 * @property {'loop' | 'healthy' | 'unsure'} label
 * @property {'text' | 'reasoning'} [kind]
 * @property {string} [id]
 * @property {string} [lang]
 * @property {string} [shape]
 * @property {number} [loopStart]
 * @property {number} [loopEnd]
 * @property {number} [period]
 * @property {string} [startMethod]
 */

const LABELS = ['loop', 'healthy', 'unsure']
const CORPUS_FILE = /^(loop|healthy|unsure)\.jsonl(\.gz)?$/

/**
 * @param {string} path a file, plain or gzipped, or a folder of files that are named after their label
 * @returns {Sample[]}
 */
export function readRecords(path) {
  if (statSync(path).isDirectory()) {
    const names = readdirSync(path).filter((name) => CORPUS_FILE.test(name))
    if (!names.length) throw new Error(`${path} holds no loop.jsonl, healthy.jsonl or unsure.jsonl`)
    return names.flatMap((name) => readRecords(join(path, name)))
  }
  const bytes = readFileSync(path)
  const lines = new TextDecoder().decode(path.endsWith('.gz') ? gunzipSync(bytes) : bytes).split('\n')
  return lines.flatMap((line, index) => {
    try {
      return line.trim() ? [parseRecord(line)] : []
    } catch (error) {
      throw new Error(`${path}, line ${index + 1}: ${/** @type {Error} */ (error).message}`)
    }
  })
}

/** @param {string} line */
function parseRecord(line) {
  const record = JSON.parse(line)
  if (typeof record?.text !== 'string') throw new Error('"text" must be a string')
  if (!LABELS.includes(record.label)) throw new Error(`"label" must be one of ${LABELS.join(', ')}`)
  return record
}
