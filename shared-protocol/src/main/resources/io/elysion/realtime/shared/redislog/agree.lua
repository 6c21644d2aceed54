#!lua flags=allow-oom
-- Records that a node takes no more edits, if the log has all that the node holds.
-- include board.lua
-- include rebuilding.lua
local holder, generation, number, append = unpack(ARGV, 4)
local last, last_append, agreed = unpack(redis.call('HMGET', HEAD, 'last', 'lastAppend', 'agreed'))
if not is_paused_for(generation) or not knows(tonumber(number), append, tonumber(last), last_append) then return { 0 } end
redis.call('HSET', HEAD, 'agreed', agreed .. '<' .. holder .. '>')
return { 1 }
