//! Builds small components from text, for the manifests and code that the SDK would never produce.

/// Every field but the names is WebAssembly text, or data that it returns.
pub struct Component {
    pub name: String,
    pub version: &'static str,
    pub tools: Vec<String>,
    pub schema: String,
    pub result: String,
    pub before_describe: &'static str,
    pub before_run: &'static str,
    /// More fields of the core module.
    pub extra: String,
}

impl Component {
    /// A plugin whose read-only tool `<name>.get` returns `result`.
    pub fn new(name: &str, result: &str) -> Self {
        Self {
            name: name.into(),
            version: "1.0.0",
            tools: vec![format!("{name}.get")],
            schema: "{}".into(),
            result: result.into(),
            before_describe: "",
            before_run: "",
            extra: String::new(),
        }
    }

    pub fn build(&self) -> Vec<u8> {
        let mut memory = Memory::default();
        let empty = [0, 0];
        let mut tools = Vec::new();
        for name in &self.tools {
            tools.extend([&memory.text(name)[..], &empty, &[0], &memory.text(&self.schema), &empty, &[0]].concat());
        }
        let tools = [memory.words(&tools), self.tools.len() as u32];
        let manifest = [memory.text(&self.name), memory.text(self.version), empty, tools].concat();
        let result = [&[0], &memory.text(&self.result)[..]].concat();
        let (manifest, result) = (memory.words(&manifest), memory.words(&result));
        let data: String = memory.0.iter().map(|byte| format!("\\{byte:02x}")).collect();
        let Self { before_describe, before_run, extra, .. } = self;
        wat::parse_str(format!(
            r#"(component
              (core module $code
                (memory (export "memory") 1)
                {extra}
                (data (i32.const 0) "{data}")
                (func (export "realloc") (param i32 i32 i32 i32) (result i32) i32.const 32768)
                (func (export "describe") (result i32) {before_describe} i32.const {manifest})
                (func (export "run") (param i32 i32 i32 i32) (result i32) {before_run} i32.const {result}))
              (core instance $core (instantiate $code))
              (alias core export $core "memory" (core memory $memory))
              (alias core export $core "realloc" (core func $realloc))
              (type $access (enum "read-only" "project-changing"))
              (type $tool (record (field "name" string) (field "description" string) (field "access" $access)
                (field "input-schema" string) (field "editor-tools" (list string)) (field "reads-project-files" bool)))
              (type $manifest (record (field "name" string) (field "version" string) (field "description" string)
                (field "tools" (list $tool))))
              (func $describe (result $manifest) (canon lift (core func $core "describe") (memory $memory)))
              (func $run (param "tool" string) (param "arguments" string) (result (result string (error string)))
                (canon lift (core func $core "run") (memory $memory) (realloc $realloc)))
              (instance $tools (export "access" (type $access)) (export "tool" (type $tool))
                (export "manifest" (type $manifest)) (export "describe" (func $describe)) (export "run" (func $run)))
              (export "scenegate:plugin/tools@1.0.0" (instance $tools)))"#
        ))
        .unwrap()
    }
}

/// The guest's data, laid out as the canonical ABI reads it.
#[derive(Default)]
struct Memory(Vec<u8>);

impl Memory {
    /// Gives its address and length.
    fn text(&mut self, text: &str) -> [u32; 2] {
        let address = self.0.len() as u32;
        self.0.extend(text.bytes());
        [address, text.len() as u32]
    }

    fn words(&mut self, words: &[u32]) -> u32 {
        self.0.resize(self.0.len().next_multiple_of(4), 0);
        let address = self.0.len() as u32;
        self.0.extend(words.iter().flat_map(|word| word.to_le_bytes()));
        address
    }
}
