import { createRoot } from "react-dom/client";
import { CustomerChat } from "./chat.js";
import { StaffInbox } from "./staff.js";

/** The chat's id is in the address, so a reload or a second tab opens the same chat. */
function chatId(): string {
  const id = new URLSearchParams(location.search).get("chat") ?? crypto.randomUUID();
  history.replaceState(null, "", `?chat=${encodeURIComponent(id)}`);
  return id;
}

const isStaff = location.pathname === "/staff";
const page = isStaff ? <StaffInbox token={location.hash.slice(1)} /> : <CustomerChat id={chatId()} />;
createRoot(document.getElementById("app") as HTMLElement).render(page);
