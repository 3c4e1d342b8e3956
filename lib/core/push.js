// The one call that is made for every delta. A short delta that the core has said it would only append is gathered here,
// and crosses with the next call. The core decides which those are: see src/binding/gathered.rs.
const { native } = require('../native.js')

/** @import { Addon } from '../addon' */

// The places in the shared array.
const HANDLE = 0
const LENGTH = 1
const ROOM = 2
const STREAM = 3
const UNITS = 4
const CAPACITY = 128
/** Node copies a longer delta faster than this loop does. */
const MAX_GATHERED = 12

const shared = new Uint32Array(UNITS + CAPACITY)
/** For each UTF-16 unit, a bit for each kind of stream in which it needs a call. */
const needsCall = new Uint8Array(1 << 16)

/** @type {Addon} */
let addon

/** Loads the addon, ready for `push`. */
function connect() {
  if (addon) return addon
  native().gatherIn(shared, needsCall)
  addon = native()
  return addon
}

/** @type {Addon['push']} */
function push(handle, delta) {
  const { length } = delta
  const start = shared[LENGTH]
  if (length > MAX_GATHERED || start + length > shared[ROOM] || shared[HANDLE] !== handle) {
    return addon.push(handle, delta)
  }
  const stream = shared[STREAM]
  for (let at = 0; at < length; at++) {
    const unit = delta.charCodeAt(at)
    if (needsCall[unit] & stream) return addon.push(handle, delta)
    shared[UNITS + start + at] = unit
  }
  shared[LENGTH] = start + length
  return undefined
}

module.exports = { connect, push }
