// Erasing an account. Its results stay, under an id that no longer has a name, a key or a device.
import type { Named } from '../../core/protocol/names.js';
import type { Context } from '../context.js';
import type { Tx } from '../database/connect.js';
import { rowId } from '../database/ids.js';
import { found } from '../errors.js';
import { cancelTasks } from '../validation/cancel-tasks.js';

/** Gives the id and the name that the user had. */
export async function eraseUser(tx: Tx, context: Context, id: string): Promise<Named> {
  await cancelTasks(tx, context, tx`t.user_id = ${rowId(id)}`);
  // This lock also waits for a host that is being registered.
  const [row] = await tx<Named[]>`select id, name from users where id = ${rowId(id)} and not erased for update`;
  const user = found(row, 'user', id);
  await tx.batch([
    // A real name's key has no capitals, so this one can never be taken.
    tx`
      update users set erased = true, name = 'erased user', name_key = 'ERASED ' || id, trusted = false, team_id = null,
        key_hash = uuid_send(gen_random_uuid()), public_id = gen_random_uuid()
      where id = ${id}`,
    tx`
      update setups set device_vendor = '', device_name = 'erased device', device_driver = gen_random_uuid(),
        sole_user_id = null
      where sole_user_id = ${id}`,
    tx`
      update hosts set hidden = true, retired = true, name = 'erased host', device_id = gen_random_uuid(),
        token_hash = uuid_send(gen_random_uuid()), app_version = '', device_vendor = '', device_name = '', device_driver = ''
      where user_id = ${id}`,
    // A driver's message can name the device, or a path with the user's login.
    tx`update tasks set error_message = 'Erased.' where user_id = ${id} and error_message is not null`,
    tx`
      update admin_log set details = details - 'name'
      where subject in (select 'host ' || id from hosts where user_id = ${id} union all select ${`user ${id}`})`,
  ]);
  return user;
}
