#!lua
-- include board.lua
-- include appending.lua
