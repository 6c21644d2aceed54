#!lua flags=no-writes
-- include board.lua
return snapshot()
