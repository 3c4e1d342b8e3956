export * from './lib/classes.js'
