// One seeded generator for all made-up text, so that a test or a benchmark repeats.

const MODULUS = 2147483647

/** @param {number} state from 1 up */
export function generator(state) {
  const next = () => {
    state = (state * 48271) % MODULUS
    return state
  }
  return {
    fraction: () => next() / MODULUS,
    /** @param {number} count */
    below: (count) => next() % count,
  }
}

/**
 * For seeds that are neighbours, whose first values would otherwise be alike.
 * @param {number} seed
 */
export const scattered = (seed) => generator((seed * 2654435761) % MODULUS)
