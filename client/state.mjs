// Two ways for a component to get a value from outside React.
import { useEffect, useState, useSyncExternalStore } from 'react'

/**
 * A value that outlives the components that show it.
 * @template T
 * @param {T} value
 */
export function createStore(value) {
  /** @type {Set<() => void>} */
  const listeners = new Set()
  const get = () => value
  /** @param {() => void} listener */
  function subscribe(listener) {
    listeners.add(listener)
    return () => void listeners.delete(listener)
  }
  return {
    get,
    useValue: () => useSyncExternalStore(subscribe, get),
    /** @param {T} next */
    set(next) {
      value = next
      for (const listener of listeners) listener()
    },
  }
}

/**
 * Asks again whenever `ask` changes, and keeps the last answer meanwhile. It is empty until the first answer.
 * @template T
 * @param {() => Promise<T>} ask
 */
export function useAnswer(ask) {
  const [answer, setAnswer] = useState(/** @type {{ value?: T, error?: Error }} */ ({}))
  useEffect(() => {
    let wanted = true
    ask().then(
      (value) => wanted && setAnswer({ value }),
      (error) => wanted && setAnswer({ error }),
    )
    return () => {
      wanted = false
    }
  }, [ask])
  return answer
}
