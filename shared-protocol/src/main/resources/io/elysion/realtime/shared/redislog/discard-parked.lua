#!lua flags=allow-oom
-- Removes the named parts of what is parked for a board.
-- include board.lua
local discarded = 0
for i = 4, #ARGV do
  local part = redis.call('XRANGE', PARKED, ARGV[i], ARGV[i])[1]
  if part then
    redis.call('HINCRBY', PARKED_SIZES, BOARD, 0 - #field_of(part, 'update'))
    discarded = discarded + redis.call('XDEL', PARKED, part[1])
  end
end
if redis.call('XLEN', PARKED) == 0 then
  redis.call('DEL', PARKED)
  redis.call('HDEL', PARKED_SIZES, BOARD)
end
return { discarded }
