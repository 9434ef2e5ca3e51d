using System;
using System.Linq;

namespace UnityEngine
{
    /// <summary>As in Unity, it is the Game view's size only during a frame, and otherwise that of some Editor window.</summary>
    public static class Screen
    {
        public static int width => LowLevel.PlayerLoop.IsRunning ? 200 : 40;

        public static int height => LowLevel.PlayerLoop.IsRunning ? 100 : 20;
    }
}

namespace UnityEngine.PlayerLoop
{
    public struct Update { }

    public struct PreLateUpdate { }
}

namespace UnityEngine.LowLevel
{
    public struct PlayerLoopSystem
    {
        public Type type;
        public PlayerLoopSystem[] subSystemList;
        public UpdateFunction updateDelegate;

        public delegate void UpdateFunction();
    }

    public static class PlayerLoop
    {
        static PlayerLoopSystem current = GetDefaultPlayerLoop();

        internal static bool IsRunning { get; private set; }

        public static PlayerLoopSystem GetDefaultPlayerLoop()
        {
            var scripts = new PlayerLoopSystem { updateDelegate = UnityDouble.EditorDouble.RaiseFrame };
            return new PlayerLoopSystem
            {
                subSystemList = new[]
                {
                    new PlayerLoopSystem { type = typeof(UnityEngine.PlayerLoop.Update), subSystemList = new[] { scripts } },
                    new PlayerLoopSystem { type = typeof(UnityEngine.PlayerLoop.PreLateUpdate), subSystemList = new PlayerLoopSystem[0] },
                },
            };
        }

        public static PlayerLoopSystem GetCurrentPlayerLoop() => Copy(current);

        public static void SetPlayerLoop(PlayerLoopSystem loop) => current = Copy(loop);

        internal static void RunFrame()
        {
            IsRunning = true;
            Run(current);
            IsRunning = false;
        }

        static PlayerLoopSystem Copy(PlayerLoopSystem system)
        {
            system.subSystemList = system.subSystemList?.Select(Copy).ToArray();
            return system;
        }

        static void Run(PlayerLoopSystem system)
        {
            system.updateDelegate?.Invoke();
            Array.ForEach(system.subSystemList ?? new PlayerLoopSystem[0], Run);
        }
    }
}
