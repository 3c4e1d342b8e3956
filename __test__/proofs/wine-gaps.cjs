// Loaded into every Node under Wine 8, which lacks two things that Windows has.

// With TCP keep-alive, no connection can be made.
require('node:net').Socket.prototype.setKeepAlive = function () {
  return this
}

// No junction can be made. DSH wants them for its packages; `windowsDsh` makes one Unix link instead.
require('node:fs').symlinkSync = () => {}
require('node:module').syncBuiltinESMExports()
