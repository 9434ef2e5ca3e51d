using System;
using System.Collections.Generic;
using System.Threading.Tasks;

namespace Scenegate
{
    /// <summary>Lets project code return a value or a Task of one, without blocking the main thread that the Task may need.</summary>
    static class TaskResult
    {
        /// <summary>A handler's result: what <paramref name="finish"/> makes of the value, now or later.</summary>
        public static object Then(object returned, Func<object, object> finish)
        {
            return returned is Task task ? new Later(Await(task, finish)) : finish(returned);
        }

        /// <summary>False while it is an unfinished Task. A failed one throws its exception.</summary>
        public static bool TryGet(object returned, out object value)
        {
            value = returned;
            if (!(returned is Task task))
            {
                return true;
            }

            if (!task.IsCompleted)
            {
                return false;
            }

            task.GetAwaiter().GetResult();

            // The Task of an async method without a value is a Task<VoidTaskResult> underneath.
            var result = task.GetType().GetProperty("Result");
            value = result == null || result.PropertyType.Name == "VoidTaskResult" ? null : result.GetValue(task);
            return TryGet(value, out value);
        }

        static IEnumerable<object> Await(Task task, Func<object, object> finish)
        {
            object value;
            while (!TryGet(task, out value))
            {
                yield return null;
            }

            // Null would mean "not yet".
            yield return finish(value) ?? new { success = true };
        }
    }
}
