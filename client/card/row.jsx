// One option on the card: its label, its hint or error, and its control.
import React, { useId } from 'react'

/**
 * @typedef {object} RowProps
 * @property {import('../../plugin/config.js').Shape & { name: string }} field
 * @property {string} text
 * @property {string} [fallback] what a blank control means
 * @property {string} [note] in place of the hint
 * @property {boolean} [unsaved]
 * @property {boolean} [invalid]
 * @property {(text: string) => void} onEdit
 * @property {Translate} t
 */

/** @param {RowProps['field']} field */
const isWide = (field) => field.type === 'strings' || 'multiline' in field

/** @param {RowProps & { id: string }} props */
function Control({ id, field, text, fallback, invalid, onEdit, t }) {
  const named = { id, name: field.name, 'aria-describedby': `${id}-note` }
  if (field.type === 'boolean') {
    const on = text === 'true'
    return (
      <input
        {...named}
        type="checkbox"
        role="switch"
        checked={on}
        aria-checked={on}
        onChange={() => onEdit(`${!on}`)}
      />
    )
  }
  /** @param {{ target: { value: string } }} event */
  const onChange = (event) => onEdit(event.target.value)
  const input = { ...named, className: 'dsg-input', value: text, onChange }
  if (field.type === 'choice') {
    return (
      <select {...input}>
        {field.choices.map((choice) => (
          <option key={choice} value={choice}>
            {t(`${field.name}=${choice}`)}
          </option>
        ))}
      </select>
    )
  }
  if (isWide(field)) return <textarea {...input} spellCheck={false} />
  return <input {...input} placeholder={fallback} autoComplete="off" aria-invalid={invalid} />
}

/** @param {RowProps} props */
export function Row(props) {
  const { field, note, unsaved, invalid, t } = props
  const id = useId()
  return (
    <div className="dsg-row">
      <div className="dsg-text">
        <span>
          <label htmlFor={id}>{t(field.name)}</label> {unsaved && <span className="dsg-badge">{t('unsaved')}</span>}
        </span>
        <span id={`${id}-note`} className={invalid ? 'dsg-note dsg-alarm' : 'dsg-note'}>
          {invalid ? t(field.type, field) : (note ?? t(`${field.name}.hint`))}
        </span>
      </div>
      <Control {...props} id={id} />
    </div>
  )
}
