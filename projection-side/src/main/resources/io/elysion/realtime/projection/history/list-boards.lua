#!lua flags=no-writes
-- The board of each chapter in a shard.
-- include /io/elysion/realtime/shared/redislog/chapters.lua
local boards = {}
for _, id in ipairs(redis.call('ZRANGE', BY_AGE, 0, -1)) do
  boards[#boards + 1] = redis.call('HGET', chapter_key(id), 'board') or nil
end
return boards
