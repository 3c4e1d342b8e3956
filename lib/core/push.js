// The one call that is made for every delta. A short delta that the core has said it would only append is gathered here,
// and crosses with the next call. The core decides which those are: see src/binding/gathered.rs.
const { native } = require('../native.js')

/** @import { Addon } from '../addon' */

// The places in `state`.
const HANDLE = 0
const LENGTH = 1
const ROOM = 2
const STREAM = 3
const BUDGET = 4
const CROSSING = 5
/** Node copies a longer delta faster than this loop does. */
const MAX_GATHERED = 12

const state = new Int32Array(CROSSING + 1)
const units = new Uint16Array(256)
/** What each UTF-16 unit takes from the budget, in the bits of each kind of stream. */
const costs = new Uint8Array(1 << 16)

/** @type {Addon} */
let addon

/** Loads the addon, ready for `push`. */
function connect() {
  if (addon) return addon
  native().gatherIn(state, units, costs)
  addon = native()
  return addon
}

/** @type {Addon['push']} */
function push(handle, delta) {
  const { length } = delta
  const room = state[ROOM]
  if (length > MAX_GATHERED || room === 0 || state[HANDLE] !== handle) return cross(handle, delta, 0)
  const start = state[LENGTH]
  const stream = state[STREAM]
  let budget = state[BUDGET]
  for (let at = 0; at < length; at++) {
    const unit = delta.charCodeAt(at)
    budget -= costs[unit] & stream
    units[start + at] = unit
  }
  if (budget < 0 || start + length > room) return cross(handle, delta, length)
  state[LENGTH] = start + length
  state[BUDGET] = budget
  return undefined
}

/**
 * @param {number} handle
 * @param {string} delta
 * @param {number} copied its length if it stands in `units`, which the core reads faster than a string; else 0
 */
function cross(handle, delta, copied) {
  state[CROSSING] = copied
  return addon.push(handle, delta)
}

module.exports = { connect, push }
