#!lua flags=allow-oom
-- include board.lua
local token, lifetime = unpack(ARGV, 4)
if not holds_claim(token) then return { 0 } end
redis.call('ZADD', DUE, NOW + lifetime, BOARD)
return { 1 }
