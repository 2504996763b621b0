// Who is signed in, and what the server offers: the answer of `/api/session`.

import { get } from "./api.js";

const ROLES = [null, "viewer", "reviewer", "administrator"];

export const session = { user: null, languages: [], max_upload: 0 };

export async function loadSession() {
  Object.assign(session, await get("/session"));
}

/** Whether `role` may do what `wanted` may. By default it is the user's highest in any course. */
export function atLeast(wanted, role = session.user?.role ?? null) {
  return ROLES.indexOf(role) >= ROLES.indexOf(wanted);
}
