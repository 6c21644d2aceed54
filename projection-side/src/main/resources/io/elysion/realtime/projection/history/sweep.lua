#!lua flags=allow-oom
-- Applies the limits to a shard, and gives up history while Redis is short of memory, which the live log needs more.
-- include /io/elysion/realtime/shared/redislog/chapters.lua
local budget, max_age = tonumber(ARGV[1]), ARGV[2]
local FULL_AT = 0.8

-- Some hosted services refuse INFO.
local memory = redis.pcall('INFO', 'memory')
local excess = 0
if type(memory) == 'string' then
  local limit = tonumber(string.match(memory, '\nmaxmemory:(%d+)')) or 0
  if limit > 0 then excess = string.match(memory, '\nused_memory:(%d+)') - FULL_AT * limit end
end
if excess > 0 then budget = math.min(budget, total_bytes() - excess) end

trim_history(budget, redis.call('TIME')[1] * 1000 - max_age)
return { excess > 0 and 1 or 0 }
