using UnityEditor;

namespace Scenegate
{
    sealed class SessionStore : IStore
    {
        const string Prefix = "scenegate.";

        public static readonly IStore Instance = new SessionStore();

        public string this[string key]
        {
            get
            {
                var text = SessionState.GetString(Prefix + key, "");
                return text.Length == 0 ? null : text;
            }

            set
            {
                if (value == null)
                {
                    SessionState.EraseString(Prefix + key);
                }
                else
                {
                    SessionState.SetString(Prefix + key, value);
                }
            }
        }
    }
}
