// Changes single options in the text of a cordis.patch.yml. The host would replace the whole `config` of our row, and
// its comments with it. Here every comment stays, and so does every other row and every option that was not edited.
const { isDeepStrictEqual } = require('node:util')
const { NAME } = require('../host.js')

/** @import { Document, Node, Pair, YAMLMap, YAMLSeq } from 'yaml' */
/** @typedef {typeof import('yaml')} Yaml */
/** @typedef {{ path: string[], value?: unknown }} Edit Without a value, the option goes back to its default. */

const BOM = '\ufeff'
/** Only the host can work out a `!!js` expression. To us it is text. */
const EXPRESSION = { tag: 'tag:yaml.org,2002:js', resolve: (/** @type {string} */ source) => source }

/**
 * @param {Yaml} yaml
 * @param {string} text
 * @returns {Document}
 * @throws {Error} that gives the line, if the text is not a YAML list
 */
function parsePatch(yaml, text) {
  const plain = text.replace(BOM, '').replaceAll('\r\n', '\n')
  const document = yaml.parseDocument(plain, { customTags: [EXPRESSION], merge: true })
  const [error] = document.errors
  // The lines after the first quote the file, which may hold a key to an API.
  if (error) throw new Error(error.message.split('\n')[0].replace(/:$/, ''))
  if (!yaml.isSeq(document.contents)) throw new Error('it must be a list of rows, or []')
  return document
}

/**
 * Our row: the last one that has a config, as for the host, or else the last one at all.
 * @param {Yaml} yaml
 * @param {Document} document
 */
function findRow(yaml, document) {
  /** @type {(list: unknown) => YAMLMap[]} */
  const rowsIn = (list) => (yaml.isSeq(list) ? list.items.filter((item) => yaml.isMap(item)) : [])
  const rows = rowsIn(document.contents).flatMap((row) => (row.has('insert') ? rowsIn(row.get('insert')) : [row]))
  const ours = rows.filter((row) => row.get('id') === NAME)
  return ours.findLast((row) => row.has('config')) ?? ours.at(-1)
}

/** @param {(string | null | undefined)[]} comments */
const joined = (...comments) => comments.filter(Boolean).join('\n') || undefined

class PatchEditor {
  /**
   * @param {Yaml} yaml
   * @param {Document} document
   */
  constructor(yaml, document) {
    this.yaml = yaml
    this.document = document
  }

  /** @type {(map: YAMLMap, key: string) => Pair<any, any> | undefined} */
  #pairOf(map, key) {
    return map.items.find((pair) => (this.yaml.isScalar(pair.key) ? pair.key.value : pair.key) === key)
  }

  /**
   * Every comment on a node and in it, or undefined if there is none.
   * @param {Node | null} root
   */
  #commentsIn(root) {
    /** @type {string | undefined} */
    let comments
    this.yaml.visit(root, {
      Node(_, node) {
        comments = joined(comments, node.commentBefore, node.comment)
      },
    })
    return comments
  }

  /**
   * Gives a key a new value. A comment that stood beside the old value stays there if it can; any other moves above.
   * @type {(map: YAMLMap, key: string, value: unknown) => any} returns the new node
   */
  #set(map, key, value) {
    const node = /** @type {Node} */ (this.document.createNode(value))
    if (value === null) Object.assign(node, { source: '' })
    const pair = this.#pairOf(map, key)
    if (!pair) {
      if (map.items.length === 0) map.flow = false
      map.add(this.document.createPair(key, node))
      return node
    }
    if (this.yaml.isSeq(pair.value) && Array.isArray(value)) return this.#setItems(pair.value, value)
    if (this.yaml.isScalar(pair.value) && this.yaml.isScalar(node)) {
      node.comment = pair.value.comment
      pair.value.comment = undefined
    }
    pair.key.commentBefore = joined(pair.key.commentBefore, this.#commentsIn(pair.value))
    pair.value = node
    return node
  }

  /**
   * An item that stays keeps its comments. Those of the others move to the end of the list.
   * @type {(list: YAMLSeq<any>, values: unknown[]) => YAMLSeq}
   */
  #setItems(list, values) {
    const items = values.map(
      (value) => list.items.find((item) => item.value === value) ?? this.document.createNode(value),
    )
    const dropped = list.items.filter((item) => !items.includes(item))
    list.comment = joined(...dropped.map((item) => this.#commentsIn(item)), list.comment)
    list.items = items
    return list
  }

  /**
   * A key with a comment stays, with no value, which also means its default.
   * @type {(map: YAMLMap, key: string) => void}
   */
  #unset(map, key) {
    const pair = this.#pairOf(map, key)
    if (!pair) return
    const hasCommentAbove = this.#commentsIn(pair.key) || (pair === map.items[0] && map.commentBefore)
    if (hasCommentAbove || this.#commentsIn(pair.value)) this.#set(map, key, null)
    else map.delete(key)
  }

  /**
   * @param {YAMLMap} map
   * @param {Edit} edit
   */
  apply(map, { path: [key, ...rest], value }) {
    if (rest.length === 0) return void (value === undefined ? this.#unset(map, key) : this.#set(map, key, value))
    const existing = this.#pairOf(map, key)?.value
    if (!existing?.toJS(this.document) && value === undefined) return
    // An alias gets a copy of its own, since other rows may share what it stands for.
    const section = this.yaml.isMap(existing) ? existing : this.#set(map, key, existing?.toJS(this.document) ?? {})
    if (!this.yaml.isMap(section)) throw new Error(`${key} is not a map of options; correct it in the file`)
    this.apply(section, { path: rest, value })
    if (section.items.length === 0 && key !== 'config') this.#unset(map, key)
  }
}

/**
 * @param {Yaml} yaml
 * @param {string} text
 * @param {Edit[]} edits
 * @param {object} [inherited] the config from the layers beneath, which a first config in this file would replace
 * @returns {string} with the line ends and the BOM of `text`
 */
function editPatch(yaml, text, edits, inherited = {}) {
  const document = parsePatch(yaml, text)
  const rows = /** @type {YAMLSeq} */ (document.contents)
  if (!findRow(yaml, document)) {
    if (rows.items.length === 0) rows.flow = false
    rows.add(document.createNode({ id: NAME }))
  }
  const row = /** @type {YAMLMap} */ (findRow(yaml, document))
  if (!row.has('config')) row.add(document.createPair('config', inherited))

  const before = othersIn(yaml, document)
  const editor = new PatchEditor(yaml, document)
  for (const { path, value } of edits) editor.apply(row, { path: ['config', ...path], value })
  const edited = document.toString({ lineWidth: 0 })
  if (!isDeepStrictEqual(othersIn(yaml, parsePatch(yaml, edited)), before)) {
    throw new Error('another row shares these settings through a YAML anchor; change them in the file')
  }
  return (text.startsWith(BOM) ? BOM : '') + (text.includes('\r\n') ? edited.replaceAll('\n', '\r\n') : edited)
}

/** @type {(yaml: Yaml, document: Document) => unknown} All that a file says apart from our config. */
function othersIn(yaml, document) {
  const ours = findRow(yaml, document)?.toJS(document)
  return JSON.parse(JSON.stringify(document.toJS(), (_, value) => (isDeepStrictEqual(value, ours) ? NAME : value)))
}

module.exports = { editPatch, findRow, parsePatch }
