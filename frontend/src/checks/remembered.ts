import { useRemembered } from "../shell/context";

export const useChecksTab = () => useRemembered("checks tab", "Assertions");

/** The file or folder of snapshots that is open. */
export const useSuitePath = () => useRemembered("snapshots", "");
