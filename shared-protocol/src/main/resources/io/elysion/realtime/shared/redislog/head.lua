#!lua flags=no-writes
-- include board.lua
return snapshot_with_rewind_flag()
