import { dismiss, type Job, jobs, underWay } from "./queue";
import { route } from "./route";

const WAITING = "waiting for the job before it, here or in another tab.";

function Card({ job }: { job: Job }) {
  const { title, state, says, done, total, extra, problems, control } = job;
  const going = underWay(job);
  const heading = { waiting: title, running: title, finished: "Done", stopped: "Stopped" }[state];
  const text = state === "waiting" ? WAITING : says || (!going && "these could not be used.");
  return (
    <section class="card batch stack" aria-label={title} data-state={state}>
      <div class="row spread">
        <p role="status">
          <strong>{heading}</strong>
          {text ? <>: {text}</> : "…"}
        </p>
        <button
          type="button"
          disabled={going && control.signal.aborted}
          onClick={() => (going ? control.abort() : dismiss(job))}
        >
          {going ? "Stop" : "Close"}
        </button>
      </div>
      {state === "running" && (
        <progress aria-label={title} {...(done && total && { max: total, value: done })} />
      )}
      {problems.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
        <ul class="problems" tabIndex={0}>
          {problems.map(({ name, problem, link }) => (
            <li key={name}>
              <strong>{name}</strong>: {problem}. {link}
            </li>
          ))}
        </ul>
      )}
      {going && extra}
    </section>
  );
}

/** Progress on every page, and afterwards whatever went wrong. */
export function JobPanel() {
  const here = route.value.join("/");
  const shown = jobs.value.filter(
    (job) => underWay(job) || job.problems.length || job.page?.slice(2) === here,
  );
  return shown.map((job, place) => <Card key={place} job={job} />);
}
