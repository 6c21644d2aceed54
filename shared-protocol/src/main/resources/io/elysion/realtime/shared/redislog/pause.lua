#!lua flags=allow-oom
-- Asks the nodes that serve the board to take no edits.
-- include board.lua
-- include rebuilding.lua
local generation, lifetime = unpack(ARGV, 4)
local last, seal, paused_until = unpack(redis.call('HMGET', HEAD, 'last', 'seal', 'pausedUntil'))
if not last or seal or (tonumber(paused_until) or 0) > NOW or other_server_until() then return { 0 } end
redis.call('HSET', HEAD, 'pause', generation, 'pausedUntil', NOW + lifetime, 'agreed', '')
announce()
return { 1 }
