import React from 'react'

export function Shield() {
  return (
    <svg className="dsg-shield" width="14" height="14" viewBox="0 0 14 14" aria-hidden="true">
      <path
        d="M7 1.2l4.8 1.7v3.7c0 2.9-1.9 5-4.8 6.2C4.1 11.6 2.2 9.5 2.2 6.6V2.9z"
        fill="none"
        stroke="currentColor"
        strokeWidth="1.1"
        strokeLinejoin="round"
      />
    </svg>
  )
}
