using System;
using System.Linq;
using UnityEngine.LowLevel;
using UnityEngine.PlayerLoop;

namespace Scenegate
{
    /// <summary>
    /// Runs code inside the game's next frame. uGUI discards a pointer that lies outside Screen, and only there
    /// is Screen the Game view. It comes after every LateUpdate, so that scripts see input from a frame's start.
    /// </summary>
    static class GameFrame
    {
        static Action waiting;

        public static void Schedule(Action work)
        {
            waiting += work;

            // A game may replace its loop at any time.
            SetAttached(true);
        }

        public static void Cancel(Action work) => waiting -= work;

        public static void Detach() => SetAttached(false);

        static void RunWaiting()
        {
            var due = waiting;
            waiting = null;
            due?.Invoke();
        }

        static void SetAttached(bool isWanted)
        {
            var loop = PlayerLoop.GetCurrentPlayerLoop();
            var phase = Array.FindIndex(loop.subSystemList, system => system.type == typeof(PreLateUpdate));
            ref var parent = ref phase < 0 ? ref loop : ref loop.subSystemList[phase];
            var systems = parent.subSystemList ?? new PlayerLoopSystem[0];
            var others = systems.Where(system => system.type != typeof(GameFrame)).ToArray();
            if ((others.Length < systems.Length) != isWanted)
            {
                var own = new PlayerLoopSystem { type = typeof(GameFrame), updateDelegate = RunWaiting };
                parent.subSystemList = isWanted ? others.Append(own).ToArray() : others;
                PlayerLoop.SetPlayerLoop(loop);
            }
        }
    }
}
