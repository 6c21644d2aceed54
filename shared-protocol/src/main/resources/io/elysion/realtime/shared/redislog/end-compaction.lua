#!lua flags=allow-oom
-- Records how an operator's order ended. An order that is still waiting is ended only by a rebuild.
-- include board.lua
local new_state, outcome = unpack(ARGV, 4)
local state, asked = unpack(redis.call('HMGET', HEAD, 'orderState', 'compactAsked'))
if state ~= 'RUNNING' and not (asked and new_state == 'REBUILT') then return { 0 } end
redis.call('HDEL', HEAD, 'compactAsked')
redis.call('HSET', HEAD, 'orderState', new_state, 'orderOutcome', outcome, 'orderAt', NOW)
return { 1 }
