using System;
using UnityEngine;

namespace Scenegate
{
    /// <summary>What a tool passes before it lets Unity import and compile, which can each open a dialog.</summary>
    static class RefreshGuard
    {
        const string PassedKey = "passedGuard";

        /// <summary>
        /// Call on each tick until it gives true, and then refresh at once. It throws if a dialog would open.
        /// It uses the call's scratch until then, and starts again after a reload.
        /// </summary>
        /// <param name="consequence">Starts the error's message, as in "Nothing was imported".</param>
        public static bool TryPass(ToolCall call, string consequence)
        {
            // In batch mode, Unity shows no dialogs.
            if (!Application.isBatchMode)
            {
                var check = (UpgradableApiCheck)(call.Scratch ??= new UpgradableApiCheck(call, consequence));
                if (!check.Advance())
                {
                    return false;
                }

                check.Dispose();
                call.Scratch = null;
                ChangedOnDisk.ReloadOrRefuse(call, consequence);
            }

            CompileWatcher.NoteStart(call);
            return true;
        }

        /// <summary>For a job's poll: passes the guard, then refreshes once, and gives true from then on.</summary>
        public static bool RunOnce(ToolCall call, string consequence, Action refresh)
        {
            if (!call.State.Flag(PassedKey) && TryPass(call, consequence))
            {
                call.State[PassedKey] = true;
                refresh();
                CompileWatcher.ExpectWork();
            }

            return call.State.Flag(PassedKey);
        }
    }
}
