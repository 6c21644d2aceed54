import assert from 'node:assert/strict';
import { eventually, until } from '../support/eventually.js';
import { awarenessUpdate, frame } from '../support/frames.js';
import { a, b, supabase } from './deployment.js';

const stateOf = (tab, seenBy) => seenBy.awareness.getStates().get(tab.doc.clientID);

export const presence = {
  'others see the verified user, whatever the browser claims': async (room) => {
    const file = room.addFile('');
    const user = room.addMember('viewer', supabase.createUser({ full_name: 'Ann Lee' }));
    const [ann, bob] = await Promise.all([room.join(a, user), room.join(b)]);
    const hue = [...user.id].reduce((sum, character) => sum + character.charCodeAt(0), 0) % 360;
    const shown = { id: user.id, name: 'Ann Lee', color: `hsl(${hue} 72% 55%)` };
    const bobSees = (rest) =>
      eventually(() => assert.deepEqual(stateOf(ann, bob), { user: shown, ...rest }));
    await bobSees({ activeFileId: null, selection: null });

    const rest = { activeFileId: file, selection: { head: 3 } };
    ann.awareness.setLocalState({ user: { id: bob.user.id }, isAdmin: true, ...rest });

    await bobSees(rest);
    await eventually(() => assert.equal(stateOf(bob, ann)?.user.name, 'Collaborator'));
    assert.deepEqual([ann.closes, bob.closes], [[], []]);
  },

  "nobody can speak under another person's id": async (room) => {
    const [ann, eve, bob] = await Promise.all([room.join(a), room.join(a), room.join(b)]);
    await until(() => stateOf(ann, eve) && stateOf(ann, bob));

    eve.provider.ws.send(
      frame('awareness', awarenessUpdate(ann.doc.clientID, 99, { selection: 1 })),
    );
    eve.awareness.setLocalStateField('selection', 'afterwards');

    await until(() => stateOf(eve, bob)?.selection === 'afterwards');
    assert.deepEqual([stateOf(ann, bob).user.id, stateOf(ann, bob).selection], [ann.user.id, null]);
  },

  'after a reconnect, idle people see each other and keep their own states': async (room) => {
    const [ann, bob] = await Promise.all([room.join(a), room.join(b)]);
    bob.awareness.setLocalState({ unshared: true });
    await until(() => stateOf(ann, bob) && stateOf(bob, ann));
    for (const tab of [ann, bob]) clearInterval(tab.awareness._checkInterval);

    for (const node of [a, b]) {
      ann.provider.shouldConnect = false;
      ann.provider.ws.terminate();
      await until(() => !stateOf(ann, bob));
      await ann.goOnline(node);
      await until(() => stateOf(ann, bob) && stateOf(bob, ann));
    }
    assert.deepEqual(bob.awareness.getLocalState(), { unshared: true });
  },
};
