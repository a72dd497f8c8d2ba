// The panel as a whole.
import type { Proof, ProofCondition } from "../../server/src/protocol";
import { Conditions } from "./conditions";
import { Counterexample } from "./counterexample";
import { isOpen, type Model } from "./model";
import { Path } from "./path";
import { Profile } from "./profile";
import { State } from "./state";
import { Editor, Icon, Tool } from "./widgets";

export function App({ model }: { model: Model }) {
  const { proof, conditions, walk, notice, errors = [], stale } = model.view;
  if (!proof) return <p class="note empty">{notice ?? "Put the cursor in a method, function or predicate to see its proof."}</p>;
  const chosen = conditions?.find(({ id }) => id === walk?.route.condition);
  return (
    <Editor.Provider value={{ channel: model.channel, uri: proof.uri }}>
      <header>
        <Title model={model} proof={proof} />
        {stale && (
          <p class="banner" role="status">
            Stale: the program has changed since.{" "}
            <button class="link" onClick={() => model.channel.send({ kind: "refresh" })}>
              Prove it again
            </button>
          </p>
        )}
        {notice !== undefined && (
          <p class="banner" role="alert">
            {notice}
          </p>
        )}
        {conditions && !conditions.some(isOpen) && errors.map((message) => <p class="banner">{message}</p>)}
      </header>
      {!conditions && notice === undefined && (
        <p class="note waiting">
          Proving {proof.name}…{" "}
          <button class="link" onClick={() => model.channel.send({ kind: "stop" })}>
            Stop
          </button>
        </p>
      )}
      {conditions && (
        <main key={proof.handle} class={stale ? "stale" : undefined}>
          <Conditions model={model} conditions={conditions} />
          {chosen?.outcome === "failed" && <Counterexample key={chosen.id} handle={proof.handle} condition={chosen.id} />}
          {walk && (
            <div class="columns">
              <Path model={model} walk={walk} conditions={conditions} />
              {walk.step !== undefined && (
                <State handle={proof.handle} walk={walk} step={walk.step} draft={model.draftFor(proof)} conditions={conditions} />
              )}
            </div>
          )}
          <Profile handle={proof.handle} conditions={conditions} />
        </main>
      )}
    </Editor.Provider>
  );
}

function Title({ model, proof }: { model: Model; proof: Proof }) {
  const { conditions } = model.view;
  const disabled = !conditions?.some(isOpen);
  return (
    <div class="title">
      <h1>
        <span class="dim">{proof.kind}</span> {proof.name}
      </h1>
      {conditions && <Tally conditions={conditions} />}
      <div class="tools" role="toolbar" aria-label="Failures">
        <Tool
          icon="previous"
          label="Previous failure"
          keys="P"
          disabled={disabled}
          onClick={() => void model.move("previousFailure")}
        />
        <Tool icon="next" label="Next failure" keys="N" disabled={disabled} onClick={() => void model.move("nextFailure")} />
        <Tool icon="refresh" label="Prove the present text" onClick={() => model.channel.send({ kind: "refresh" })} />
      </div>
    </div>
  );
}

function Tally({ conditions }: { conditions: readonly ProofCondition[] }) {
  if (conditions.length === 0) return <span class="dim">nothing to prove</span>;
  return (
    <>
      {(["failed", "inconclusive", "skipped", "proved"] as const).map((outcome) => {
        const total = conditions.filter((each) => each.outcome === outcome).length;
        return (
          total > 0 && (
            <span class="tally">
              <Icon name={outcome} />
              {total} {outcome}
            </span>
          )
        );
      })}
    </>
  );
}
