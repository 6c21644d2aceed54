import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { tempFolder } from '../../e2e/support/child.js';
import { Deployment } from './deployment.js';
import { Ours } from './ours.js';

const beside = (name) => fileURLToPath(new URL(name, import.meta.url));
const classes = tempFolder();
const build = process.env.ELYSION_BUILD;
const classPath = `${build}/elysion-realtime.jar:${classes}`;
const tool = (name) => join(process.env.JAVA_HOME, 'bin', name);

export class Relay extends Deployment {
  static title = 'Bare relay';
  /** It keeps no document, so a joiner does not get earlier edits. */
  forwardsOnly = true;

  /** Run from source, its memory and start would include the compiler's. */
  static prepare() {
    Ours.prepare();
    const sources = ['./BareRelay.java', './RelayLog.java'].map(beside);
    execFileSync(tool('javac'), ['-proc:none', '-cp', classPath, '-d', classes, ...sources]);
  }

  async start() {
    const options = [
      `@${beside('../../jvm.options')}`,
      `-XX:SharedArchiveFile=${build}/classes.jsa`,
    ];
    const settings = {
      REDIS_URL: `redis://127.0.0.1:${await this.startRedis('--appendonly', 'yes')}`,
      STATES: tempFolder(),
      MALLOC_ARENA_MAX: 2,
    };
    for (let n = 0; n < 2; n++) {
      await this.startNode(tool('java'), [...options, '-cp', classPath, 'BareRelay'], settings);
    }
  }

  admit(node, board) {
    return { url: `${node.wsUrl}/${board}` };
  }

  saved() {
    return this.quiet();
  }
}
