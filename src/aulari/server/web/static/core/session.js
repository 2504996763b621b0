// Who is signed in, and what the server offers: the answer of `/api/session`.

import { ApiError, get } from "./api.js";

const ROLES = [null, "viewer", "reviewer", "administrator"];

export const session = { user: null, languages: [], max_upload: 0 };

/** Resolves to whether the account, or what it may do, has changed. */
export async function loadSession() {
  const answer = await get("/session");
  const isChanged = JSON.stringify(answer.user) !== JSON.stringify(session.user);
  Object.assign(session, answer);
  return isChanged;
}

/** Whether `role` may do what `wanted` may. By default it is the user's highest in any course. */
export function atLeast(wanted, role = session.user?.role ?? null) {
  return ROLES.indexOf(role) >= ROLES.indexOf(wanted);
}

/** Throws what the server would. By default `role` is the user's highest in any course. */
export function requireRole(wanted, role) {
  if (!session.user) throw new ApiError(401, { code: "sign_in" });
  if (!atLeast(wanted, role)) throw new ApiError(403, { code: "role" });
}
