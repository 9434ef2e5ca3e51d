using UnityDouble;

namespace UnityEditor.MPE
{
    public enum ProcessLevel { Undefined, Main, Secondary }

    public static class ProcessService
    {
        public static ProcessLevel level => EditorDouble.OnMainThread().IsSecondaryProcess ? ProcessLevel.Secondary : ProcessLevel.Main;
    }
}
