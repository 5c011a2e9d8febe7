/** Plays a recording's tracks: over its video if that is at hand, and otherwise over its picture. */
import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Size } from "../runtime/views";
import { useKeys } from "../shell/hooks";
import { usePartUrl } from "../shell/PartImage";
import type { RecordingRow } from "../shell/store/entrance";
import { type Count, drawingsOf } from "./counting";
import { nearest, repaint } from "./paint";
import { clock } from "./times";

const SPEEDS = [0.25, 1, 4];

export interface Playhead {
  time: Signal<number>;
  seek(time: number): void;
}

export function Screen({
  size: [width, height],
  children,
}: {
  size: Size;
  children: ComponentChildren;
}) {
  return (
    <div class="screen" style={{ "--shape": width / height }}>
      {children}
    </div>
  );
}

interface Props {
  row: RecordingRow;
  count?: Count;
  clips?: File[];
  playhead: Playhead;
}

export function Player({ row, count, clips, playhead }: Props) {
  const { time } = playhead;
  const [now, end] = [time.value, row.reached];
  const clipAt = (at: number) =>
    Math.max(
      0,
      row.clips.findLastIndex(({ start }) => start <= at),
    );
  const number = clipAt(now);
  const [file, { start, speed: slowed } = { start: 0, speed: 1 }] = [
    clips?.[number],
    row.clips[number],
  ];
  const [video, canvas] = [useRef<HTMLVideoElement>(null), useRef<HTMLCanvasElement>(null)];
  const [playing, setPlaying] = useState(false);
  const [speed, setSpeed] = useState(1);
  const [unplayable, setUnplayable] = useState(false);
  const picture = usePartUrl(row.id, "picture");
  const url = useMemo(
    () => (file && !unplayable ? URL.createObjectURL(file) : undefined),
    [file, unplayable],
  );
  const drawings = useMemo(() => drawingsOf(row), [count]);

  playhead.seek = (to) => {
    time.value = Math.min(Math.max(to, 0), end);
    if (video.current && clipAt(time.value) === number)
      video.current.currentTime = (time.value - start) / slowed;
  };

  useEffect(() => {
    const element = video.current;
    if (!element || !url) return;
    element.currentTime = (time.value - start) / slowed;
    // The time of the frame that is on the screen, which `currentTime` is not.
    const shown: VideoFrameRequestCallback = (_, { mediaTime }) => {
      if (!element.seeking && clipAt(time.value) === number)
        time.value = start + mediaTime * slowed;
      waiting = element.requestVideoFrameCallback(shown);
    };
    let waiting = element.requestVideoFrameCallback(shown);
    return () => {
      element.cancelVideoFrameCallback(waiting);
      URL.revokeObjectURL(url);
    };
  }, [url]);

  useEffect(() => {
    const element = video.current;
    if (!playing) return element?.pause();
    if (element) {
      element.playbackRate = Math.min(Math.max(speed / slowed, 1 / 16), 16);
      return void element.play().catch(() => element.isConnected && setPlaying(false));
    }
    let last = performance.now();
    const timer = setInterval(() => {
      time.value += ((performance.now() - last) / 1000) * speed;
      last = performance.now();
    }, 1000 / 30);
    return () => clearInterval(timer);
  }, [playing, speed, url]);

  useEffect(() => {
    if (now >= end) setPlaying(false);
    if (!count) return;
    let current = true;
    // A drawing that fails is left out. The count, which reads the same tracks, says why.
    const second = (ahead: number) => drawings(Math.floor(now) + ahead).catch(() => undefined);
    second(0).then((drawn) => {
      if (!current || !drawn || !canvas.current) return;
      repaint(canvas.current, row.source.size[0], nearest(drawn, now));
      if (playing) second(1);
    });
    return () => {
      current = false;
    };
  }, [now, drawings]);

  function toggle() {
    if (!playing && now >= end - 0.1) playhead.seek(0);
    setPlaying(!playing);
  }
  useKeys({ k: toggle, j: () => playhead.seek(now - 1), l: () => playhead.seek(now + 1) });

  return (
    <div class="player">
      <Screen size={row.source.size}>
        {url ? (
          <video
            key={url}
            ref={video}
            src={url}
            poster={picture}
            muted
            playsInline
            onEnded={() => playhead.seek(row.clips[number + 1]?.start ?? end)}
            onError={() => setUnplayable(true)}
          />
        ) : (
          <img src={picture} alt="" />
        )}
        <canvas ref={canvas} role="img" aria-label="The entrance, with the bees' tracks" />
      </Screen>
      <div class="controls screen-only">
        <button type="button" class="primary" disabled={!end} onClick={toggle}>
          {playing ? "Pause" : "Play"}
        </button>
        <input
          type="range"
          aria-label="Time"
          aria-valuetext={clock(now)}
          max={end}
          step="any"
          value={now}
          onInput={({ currentTarget }) => playhead.seek(currentTarget.valueAsNumber)}
        />
        <span class="time">{clock(now)}</span>
        <select
          aria-label="Speed"
          value={speed}
          onChange={({ currentTarget }) => setSpeed(Number(currentTarget.value))}
        >
          {SPEEDS.map((factor) => (
            <option key={factor} value={factor}>
              {factor}×
            </option>
          ))}
        </select>
      </div>
      {unplayable && (
        <p class="soft">
          This browser cannot play the video, so the tracks are shown on one frame of it.
        </p>
      )}
    </div>
  );
}
