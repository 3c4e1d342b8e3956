// A small real model behind llama.cpp's server on loopback. The server and the model are fetched once, into the cache.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { fromConda, fromPip, run, tool } from '../../scripts/tools.mjs'
import { freePort } from '../support/dsh.mjs'

const SIZES = ['135M', '360M']
const CONTEXT = 8192

/**
 * Starts SmolLM2-Instruct of that `size`, with 8-bit weights. It serves one request at a time, decodes greedily unless
 * a request sets `temperature`, and has no penalty for repetition. More `threads` help only on an idle machine.
 * Resolves to:
 *
 * - `url`: the origin, which serves `/v1/chat/completions`, `/v1/messages` and `/v1/responses`
 * - `model`: the model's name
 * - `activity()`: resolves to `{ generating, tokens }`, where `tokens` counts those of the running or the last request
 * - `idle()`: waits until the server has stopped generating, and resolves to the tokens of the last request
 * - `totalTokens()`: waits likewise, and resolves to the tokens of every request so far, abandoned ones too
 * - `stop()`
 */
export async function startLlama({ size = '135M', threads = 1 } = {}) {
  if (!SIZES.includes(size)) throw new Error(`unknown size "${size}"; use ${SIZES.join(' or ')}`)
  const model = `HuggingFaceTB/SmolLM2-${size}-Instruct`
  const program = join(fromConda('llama', ['llama.cpp=9222=cpu*']), 'bin', 'llama-server')
  const file = convertedModel(model)
  const port = await freePort()
  const url = `http://127.0.0.1:${port}`
  const flags = {
    model: file,
    alias: model,
    host: '127.0.0.1',
    port,
    threads,
    parallel: 1,
    temp: 0,
    'ctx-size': CONTEXT,
    'batch-size': CONTEXT,
  }
  const args = Object.entries(flags).flatMap(([name, value]) => [`--${name}`, `${value}`])
  const server = spawn(program, [...args, '--slots', '--metrics', '--offline'], { stdio: ['ignore', 'ignore', 'pipe'] })
  let log = ''
  server.stderr.setEncoding('utf8').on('data', (text) => {
    log = (log + text).slice(-4000)
  })
  let ended = false
  const closed = once(server, 'close').finally(() => {
    ended = true
  })
  const kill = () => server.kill('SIGKILL')
  process.once('exit', kill)

  while (!(await fetch(`${url}/health`).catch(() => undefined))?.ok) {
    if (ended) throw new Error(`llama-server did not start:\n${log}`)
    await sleep(100)
  }

  async function activity() {
    const [slot] = await (await fetch(`${url}/slots`)).json()
    return { generating: slot.is_processing, tokens: slot.next_token?.[0].n_decoded ?? 0 }
  }

  async function idle() {
    for (;;) {
      const { generating, tokens } = await activity()
      if (!generating) return tokens
      await sleep(50)
    }
  }

  // The server's own count of tokens leaves out abandoned requests. Its count of decoding steps does not, and is the
  // same number while there is one slot and any prompt fits in one batch.
  async function totalTokens() {
    await idle()
    return Number(/^llamacpp:n_decode_total (\S+)/m.exec(await (await fetch(`${url}/metrics`)).text())[1])
  }

  async function stop() {
    process.off('exit', kill)
    kill()
    await closed
  }

  return { url, model, activity, idle, totalTokens, stop }
}

function convertedModel(name) {
  const script = fileURLToPath(new URL('to-gguf.py', import.meta.url))
  const convert = (folder) => {
    const python = join(fromPip('gguf', ['gguf==0.19.0', 'huggingface-hub==2.4.0']), 'python')
    mkdirSync(folder)
    run(python, [script, name, join(folder, 'model.gguf')])
  }
  return join(tool(name.split('/')[1], convert, [readFileSync(script, 'utf8')]), 'model.gguf')
}
