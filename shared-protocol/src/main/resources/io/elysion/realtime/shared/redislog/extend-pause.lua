#!lua flags=allow-oom
-- Moves the end of a pause, and of its seal. A pause that has ended stays so, since nodes may have gone on.
-- include board.lua
-- include rebuilding.lua
local generation, lifetime = ARGV[4], tonumber(ARGV[5])
if not is_paused_for(generation) then return { 'ENDED' } end
local ends_at = lifetime > 0 and NOW + lifetime or 0
redis.call('HSET', HEAD, 'pausedUntil', ends_at)
if redis.call('HGET', HEAD, 'seal') == generation then redis.call('HSET', HEAD, 'sealedUntil', NOW + lifetime) end
if lifetime == 0 then
  announce()
  return { 'ENDED' }
end
return { have_all_agreed() and 'AGREED' or 'WAITING' }
