/** The store and the client version of these tests. The suite in installed/ puts real servers and AI SDK 7 here. */
import Keyv from "keyv";
import { sharedClaims } from "../agent/support.ts";

export const aiSdk: 6 | 7 = 6;

export const openBackend = async () => ({ store: new Keyv(), claims: sharedClaims() });
