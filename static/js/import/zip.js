// A folder goes to the server as one zip, since a form can carry neither paths nor many files.

import { crc32 } from "../project/crc32.js";

const UTF8_NAMES = 0x800;
const FIRST_DAY = 0x21;

/** Little-endian fields, each given as [bytes, value]. */
function fields(...pairs) {
  const bytes = ([size, value]) => Array.from({ length: size }, (_, at) => value >>> (8 * at));
  return Uint8Array.from(pairs.flatMap(bytes));
}

/** A Blob of the files, uncompressed. They are a list of { file, name }. */
export async function zip(files) {
  const [members, directory] = [[], []];
  let [offset, directorySize] = [0, 0];
  for (const { file, name } of files) {
    const content = new Blob([await file.arrayBuffer()]); // As it is now, whatever is saved later.
    const path = new TextEncoder().encode(name);
    const described = fields(
      ...[[2, 20], [2, UTF8_NAMES], [2, 0], [2, 0], [2, FIRST_DAY], [4, await crc32(content)]],
      ...[[4, content.size], [4, content.size], [2, path.length], [2, 0]],
    );
    members.push(fields([4, 0x04034b50]), described, path, content);
    const place = fields([2, 0], [2, 0], [2, 0], [4, 0], [4, offset]);
    directory.push(fields([4, 0x02014b50], [2, 20]), described, place, path);
    offset += 30 + path.length + content.size;
    directorySize += 46 + path.length;
  }
  const counts = [[2, files.length], [2, files.length]];
  const end = fields([4, 0x06054b50], [4, 0], ...counts, [4, directorySize], [4, offset], [2, 0]);
  return new Blob([...members, ...directory, end]);
}
