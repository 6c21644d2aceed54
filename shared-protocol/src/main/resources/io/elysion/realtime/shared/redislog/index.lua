#!lua flags=allow-oom
-- Lists a board with its size, or unlists it if that is negative. Each call also drops some that are too old.
-- A full Redis takes it too, or the console would show the size of an earlier save.
local BOARDS, SIZES = unpack(KEYS)
local board, size, was_saved, retention = unpack(ARGV)

local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)

local dropped = redis.call('ZRANGEBYSCORE', BOARDS, '-inf', now - retention, 'LIMIT', 0, 100)
if tonumber(size) < 0 then dropped[#dropped + 1] = board end
if #dropped > 0 then
  for _, key in ipairs(KEYS) do redis.call('ZREM', key, unpack(dropped)) end
end

if tonumber(size) >= 0 then
  redis.call('ZADD', BOARDS, was_saved == 'true' and 'GT' or 'NX', now, board)
  redis.call('ZADD', SIZES, size, board)
  for _, key in ipairs(KEYS) do redis.call('PEXPIRE', key, retention) end
end
return { 1 }
