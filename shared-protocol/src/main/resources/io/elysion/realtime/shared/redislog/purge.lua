#!lua flags=allow-oom
-- include board.lua
-- include chapters.lua
for _, id in ipairs(redis.call('LRANGE', history_key(BOARD), 0, -1)) do drop_chapter(id) end
redis.call('DEL', HEAD, LOG, LEASES, AUTHORS, RETIRED, PARKED, history_key(BOARD))
redis.call('ZREM', DUE, BOARD)
redis.call('HDEL', CLAIMS, BOARD)
redis.call('HDEL', PARKED_SIZES, BOARD)
redis.call('HSET', HEAD, 'v', 1, 'deleted', 1)
redis.call('PEXPIRE', HEAD, ARGV[4])
announce()
return { 1 }
