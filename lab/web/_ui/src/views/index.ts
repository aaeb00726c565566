// The views, in the order of their tabs.
import { derivation } from "./derivation";
import { equivalence } from "./equivalence";
import { exercises } from "./exercises";
import { byHand } from "./hand";
import { laws } from "./laws";
import { orders } from "./orders";
import { plan } from "./plan";
import type { View } from "./view";

export const views: View[] = [plan, derivation, byHand, orders, equivalence, laws, exercises];
