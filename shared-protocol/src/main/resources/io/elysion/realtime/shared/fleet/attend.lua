#!lua flags=allow-oom
-- Records who is on a node's boards. Returns 0 if the hash that the changes build on is gone.
local HASH, lifetime, replaces = KEYS[1], ARGV[1], ARGV[2] == 'true'
if replaces then
  redis.call('DEL', HASH)
  redis.call('HSET', HASH, 'v', 1)
elseif redis.call('EXISTS', HASH) == 0 then
  return { 0 }
end

for i = 3, #ARGV, 2 do
  if ARGV[i + 1] == '' then redis.call('HDEL', HASH, ARGV[i]) else redis.call('HSET', HASH, ARGV[i], ARGV[i + 1]) end
end
redis.call('PEXPIRE', HASH, lifetime)
return { 1 }
