import "./checks.css";
import { Tabs } from "../ui/Tabs";
import { Assertions } from "./Assertions";
import { useChecksTab } from "./remembered";
import { Snapshots } from "./Snapshots";

export function ChecksScreen() {
  const [remembered, setTab] = useChecksTab();
  const tab = remembered === "Snapshots" ? remembered : "Assertions";
  return (
    <>
      <div className="checks-head">
        <Tabs label="Kinds of check" names={["Assertions", "Snapshots"]} current={tab} onChange={setTab} />
      </div>
      {tab === "Snapshots" ? <Snapshots /> : <Assertions />}
    </>
  );
}
