// Generated from host/gate/catalogue.json and results.json by `cargo xtask reference`. Do not edit.
export type Float = number | "NaN" | "Infinity" | "-Infinity";
export interface Page<Items> { items: Items; total: number; nextCursor?: string }
/** What a change answers in a plan. */
export interface Planned { planned: true }
/** Later changes of the plan can use the id. */
export interface PlannedObject extends Planned { id: string }
export interface AppGetStateResult { isPlaying: boolean; isPaused: boolean; platform: string; unityVersion: string; productName: string; dataPath: string; fps: number; time: number; frameCount: number; isFocused: boolean; isCompiling: boolean; hasCompileErrors: boolean }
export interface AppPauseResult { success: boolean; isPaused: boolean }
export interface AppPlayResult { success: boolean; isPlaying: boolean; isPaused: boolean; frameCount: number }
export interface AppStopResult { success: boolean; isPlaying: boolean; isPaused: boolean; frameCount: number }
export interface AssetCheckMetasFindingsItem { object?: string; component?: string; field?: string; line?: number; kind: string; severity: "error" | "warning" | "note"; path: string; message: string; guid?: string; id?: string; bytes?: number }
export interface AssetCheckMetasResult { total: number; nextCursor?: string; warnings?: Array<string>; findings: Array<AssetCheckMetasFindingsItem>; checked: number }
export interface AssetCopyResult { success: boolean; source: string; destination: string }
export interface AssetCreateFolderResult { success: boolean; path: string; guid: string; created: boolean }
export interface AssetDeleteResult { success: boolean; path: string; movedToTrash: boolean }
export interface AssetDescribeResult { path: string; kind: string; summary: unknown }
export interface AssetDiffFilesItem { path: string; change: "added" | "removed" | "moved" | "renamed" | "changed"; from?: string; compared: "objects" | "lines" | "size" | "nothing"; differences: Array<AssetDiffFilesItemDifferencesItem>; leftOut?: Array<string> }
export interface AssetDiffFilesItemDifferencesItem { kind: "added" | "removed" | "moved" | "renamed" | "changed"; object: string; component?: string; field?: string; before?: unknown; after?: unknown; id?: string; override?: "added" | "removed" | "changed"; stale?: boolean; above?: Array<string>; below?: Array<string> }
export interface AssetDiffResult { total: number; nextCursor?: string; from: string; to: string | null; files: Array<AssetDiffFilesItem>; resaved: Array<string> }
export interface AssetFindAssetsItem { path: string; name: string; type: string | null; guid: string | null }
export interface AssetFindMissingFindingsItem { object?: string; component?: string; field?: string; line?: number; kind: string; severity: "error" | "warning" | "note"; path: string; message: string; guid?: string; id?: string; bytes?: number }
export interface AssetFindMissingResult { total: number; nextCursor?: string; warnings?: Array<string>; findings: Array<AssetFindMissingFindingsItem>; checked: number; unknown: Array<AssetFindMissingUnknownItem>; unknownTotal: number }
export interface AssetFindMissingUnknownItem { guid: string; expected: string; uses: number; firstUsedIn: string }
export interface AssetFindResult { success: boolean; count: number; total: number; nextCursor?: string; assets: Array<AssetFindAssetsItem> }
export interface AssetFindUnusedFindingsItem { object?: string; component?: string; field?: string; line?: number; kind: string; severity: "error" | "warning" | "note"; path: string; message: string; guid?: string; id?: string; bytes?: number }
export interface AssetFindUnusedResult { total: number; nextCursor?: string; warnings?: Array<string>; findings: Array<AssetFindUnusedFindingsItem>; totalBytes: number; cannotKnow: Array<string> }
export interface AssetGetDependenciesDependenciesItem { path: string; guid: string; bytes: number; direct: boolean; via: string }
export interface AssetGetDependenciesResult { total: number; nextCursor?: string; warnings?: Array<string>; path: string; guid: string; totalBytes: number; unresolved: Array<string>; dependencies: Array<AssetGetDependenciesDependenciesItem> }
export interface AssetGetPathResult { success: boolean; path: string; allPaths: Array<string>; total: number }
export interface AssetGetUsersReferencesItem { path: string; hits: Array<AssetGetUsersReferencesItemHitsItem>; moreHits?: number; binary?: boolean; ignoredByUnity?: boolean }
export interface AssetGetUsersReferencesItemHitsItem { object?: string; component?: string; field?: string; line?: number; uses?: string }
export interface AssetGetUsersResult { total: number; nextCursor?: string; warnings?: Array<string>; path: string; guid: string; references: Array<AssetGetUsersReferencesItem>; throughPrefabs: Array<AssetGetUsersThroughPrefabsItem> }
export interface AssetGetUsersThroughPrefabsItem { path: string; hits: Array<AssetGetUsersThroughPrefabsItemHitsItem>; moreHits?: number; binary?: boolean; ignoredByUnity?: boolean }
export interface AssetGetUsersThroughPrefabsItemHitsItem { object?: string; component?: string; field?: string; line?: number; uses?: string }
export interface AssetImportPackageResult { success: boolean; path: string }
export interface AssetImportResult { success: boolean; path: string }
export interface AssetInspectPackageFilesItem { path: string; guid: string | null; bytes: number | null; isCode: boolean; clashes: Array<AssetInspectPackageFilesItemClashesItem> }
export interface AssetInspectPackageFilesItemClashesItem { kind: "path" | "guid"; with: string }
export interface AssetInspectPackageResult { success: boolean; count: number; total: number; nextCursor?: string; codeFiles: number; clashingFiles: number; files: Array<AssetInspectPackageFilesItem> }
export interface AssetMoveResult { success: boolean; source: string; destination: string; error: null }
export interface AssetRefreshResult { success: boolean; action: "refresh"; forceUpdate: boolean }
export interface AssetSetImporterResult { success: boolean; path: string; importer: string; platform: string | null; settings: Record<string, unknown> }
export interface AssetWriteTextResult { success: boolean; path: string }
export interface BatchExecuteResult { success: boolean; total: number; executed: number; errors: number; results: Array<BatchExecuteResultsItem>; rolledBack?: boolean; notRestored?: Array<string>; notRestoredCommands?: Array<number> }
export interface BatchExecuteResultsItem { tool: string; success: boolean; result: unknown; error?: string; code?: string; warnings?: Array<string> }
export interface BuildPlayerResult { success: boolean; target: string; path: string; bytes: number; seconds: number; warnings: number }
export interface ComponentAddResult { success: boolean; component: string; id: string }
export interface ComponentGetResult { type: string; fullType: string; id: string; gameObject: string; fields: Record<string, unknown>; staleFields?: Record<string, unknown>; unsavedFields?: Array<string> }
export interface ComponentRemoveResult { success: boolean; removed?: number }
export interface ComponentSetResult { success: boolean }
export interface ConsoleClearResult { success: boolean }
export interface ConsoleGetErrorsErrorsItem { time: string | null; type: "Log" | "Warning" | "Error" | "Assert" | "Exception" | "CompileError"; message: string; stackTrace?: string }
export interface ConsoleGetErrorsResult { success: boolean; count: number; errors: Array<ConsoleGetErrorsErrorsItem>; total: number; cursor?: string }
export interface ConsoleGetLogsLogsItem { time: string; type: "Log" | "Warning" | "Error" | "Assert" | "Exception" | "CompileError"; msg: string; stack?: string }
export interface ConsoleGetLogsResult { success: boolean; count: number; logs: Array<ConsoleGetLogsLogsItem>; total: number; cursor: string }
export interface DebugLogResult { success: boolean }
export interface DebugScreenshotImage { mimeType: "image/png"; data: string }
export interface DebugScreenshotResult { success: boolean; path: string; mode: "camera" | "screencapture"; width: number; height: number; image: DebugScreenshotImage }
export interface EditorDomainReloadResult { success: boolean; action: "domainReload"; note: string }
export interface EditorFocusWindowResult { success: boolean; window: string; focused: boolean }
export interface EditorGetSelectionResult { success: boolean; count: number; total: number; nextCursor?: string; objects: Array<Handle>; active: Handle | null }
export interface EditorGetStateResult { isPlaying: boolean; isPaused: boolean; platform: string; unityVersion: string; productName: string; dataPath: string; fps: number; time: number; frameCount: number; isFocused: boolean; isCompiling: boolean; hasCompileErrors: boolean }
export interface EditorGetStatsMemory { allocatedBytes: number; reservedBytes: number; managedBytes: number }
export interface EditorGetStatsResult { success: boolean; frames: number; frameMs?: Spread; drawCalls?: Spread; setPassCalls?: Spread; triangles?: Spread; vertices?: Spread; garbageBytes?: Spread; memory: EditorGetStatsMemory }
export interface EditorListWindowsResult { success: boolean; windows: Array<EditorListWindowsWindowsItem>; count: number }
export interface EditorListWindowsWindowsItem { title: string; type: string; focused: boolean; position: string }
export interface EditorPauseResult { success: boolean; isPaused: boolean }
export interface EditorPlayResult { success: boolean; isPlaying: boolean; isPaused: boolean; frameCount: number }
export interface EditorRecompileResult { success: boolean; action: "recompile" }
export interface EditorRedoResult { success: boolean; steps: number; names: Array<string> }
export interface EditorRefreshResult { success: boolean; action: "refresh"; forceUpdate: boolean }
export interface EditorSetSelectionResult { success: boolean; objects: Array<Handle> }
export interface EditorStopResult { success: boolean; isPlaying: boolean; isPaused: boolean; frameCount: number }
export interface EditorUndoResult { success: boolean; steps: number; names: Array<string> }
export interface EditorUnpauseResult { success: boolean; isPaused: boolean }
export interface GameobjectDeleteResult { success: boolean; destroyed: string; path: string }
export interface GameobjectDestroyResult { success: boolean; destroyed: string; path: string }
export interface GameobjectDuplicatePrefab { source: string | null; isRoot: boolean }
export interface GameobjectDuplicateResult { name: string; id: string; path: string; tag: string; layer: string; active: boolean; position: Vector; rotation: Vector; scale: Vector; components?: Array<string>; childCount: number; children?: Array<ObjectTree>; partial?: boolean; prefab?: GameobjectDuplicatePrefab; success: boolean }
export interface GameobjectGetAllObjectsItem { name: string; id: string; path: string; tag: string; layer: string; active: boolean; x?: Float; y?: Float; z?: Float; parent?: string; partial?: boolean }
export interface GameobjectGetAllResult { success: boolean; count: number; total: number; nextCursor?: string; objects: Array<GameobjectGetAllObjectsItem> }
export interface GameobjectModifyResult { name: string; id: string; path: string; tag: string; layer: string; active: boolean; success: boolean }
export interface GameobjectSetActiveResult { success: boolean; name: string; active: boolean }
export interface GameobjectSetParentResult { success: boolean; path: string }
export interface Handle { name: string; type: string; id: string; path?: string; assetPath?: string; guid?: string }
export interface InputClickUIResult { success: boolean; frames: number; frameCount: number; time: number; focused: boolean; target: string; method: "Button.onClick" | "Toggle" | "PointerClick" | "UIToolkit"; isOn?: boolean }
export interface InputGetMousePositionResult { x: number; y: number; normalizedX: Float; normalizedY: Float; screenWidth: number; screenHeight: number; simulated: boolean }
export interface InputKeyDownResult { success: boolean; frames: number; frameCount: number; time: number; focused: boolean; key: string; keyCode: string; state: "down" }
export interface InputKeyPressResult { success: boolean; frames: number; frameCount: number; time: number; focused: boolean; key: string; keyCode: string; duration: number }
export interface InputKeyUpResult { success: boolean; frames: number; frameCount: number; time: number; focused: boolean; key: string; keyCode: string; state: "up" }
export interface InputListUIElementsItem { system: "uGUI" | "UI Toolkit"; path: string; id: string | null; type: string; text: string | null; interactable: boolean; isOn: boolean | null; rect: InputListUIElementsItemRect | null }
export interface InputListUIElementsItemRect { x: number; y: number; width: number; height: number }
export interface InputListUIResult { success: boolean; count: number; total: number; nextCursor?: string; elements: Array<InputListUIElementsItem>; screenWidth: number; screenHeight: number }
export interface InputMouseClickResult { success: boolean; frames: number; frameCount: number; time: number; focused: boolean; x: number; y: number; button: number; clicks: number; method: "UI_EventSystem" | "raw_events"; target?: string }
export interface InputMouseDragResult { success: boolean; frames: number; frameCount: number; time: number; focused: boolean; startX: number; startY: number; endX: number; endY: number; button: number; steps: number; target?: string }
export interface InputMouseMoveResult { success: boolean; frames: number; frameCount: number; time: number; focused: boolean; x: number; y: number; screenWidth: number; screenHeight: number }
export interface InputMouseScrollResult { success: boolean; frames: number; frameCount: number; time: number; focused: boolean; deltaX: number; deltaY: number; target?: string }
export interface InputTypeResult { success: boolean; frames: number; frameCount: number; time: number; focused: boolean; text: string; method: string; target?: string; value?: string; length?: number }
export interface MaterialAssignResult { success: boolean; target: string; material: string }
export interface MaterialCreateResult { success: boolean; path: string; name: string; shader: string }
export interface MaterialGetInfoResult { success: boolean; path: string; name: string; shader: string | null; properties: Record<string, unknown>; keywords: Array<string> }
export interface MaterialListMaterialsItem { name: string; path: string; shader: string | null }
export interface MaterialListResult { success: boolean; count: number; total: number; nextCursor?: string; materials: Array<MaterialListMaterialsItem> }
export interface MaterialModifyResult { success: boolean; material: string; modified: Array<string> }
export interface MenuExecuteResult { success: boolean; menuPath: string }
export interface MenuListResult { success: boolean; count: number; total: number; nextCursor?: string; menuPaths: Array<string> }
export interface ObjectTree { name: string; id: string; path: string; tag: string; layer: string; active: boolean; position: Vector; rotation: Vector; scale: Vector; components?: Array<string>; childCount: number; children?: Array<ObjectTree>; partial?: boolean; prefab?: ObjectTreePrefab }
export interface ObjectTreePrefab { source: string | null; isRoot: boolean }
export interface Obsolete { message: string; isError: boolean; replacement: string | null }
export interface PackageAddResult { name: string; version: string; displayName: string; success: boolean }
export interface PackageListPackagesItem { name: string; version: string; displayName: string; source: string; direct: boolean; folder?: string | null }
export interface PackageListResult { success: boolean; count: number; total: number; nextCursor?: string; packages: Array<PackageListPackagesItem> }
export interface PackageRemoveResult { success: boolean; removed: string }
export interface PackageSearchResult { success: boolean; count: number; total: number; nextCursor?: string; results: Array<PackageSearchResultsItem> }
export interface PackageSearchResultsItem { name: string; version: string; displayName: string; description: string | null }
export interface PrefabApplyResult { success: boolean; path: string; prefab: string; hadOverrides: boolean }
export interface PrefabCloseResult { success: boolean; closed: string }
export interface PrefabCreateResult { success: boolean; path: string; name: string; error: null }
export interface PrefabGetOverridesDifferencesItem { kind: "added" | "removed" | "moved" | "renamed" | "changed"; object: string; component?: string; field?: string; before?: unknown; after?: unknown; stale?: boolean; instance: string; source: string | null }
export interface PrefabGetOverridesResult { total: number; nextCursor?: string; scene: string; differences: Array<PrefabGetOverridesDifferencesItem> }
export interface PrefabInstantiateResult { success: boolean; name: string; id: string; path: string; prefab: string; position: Vector }
export interface PrefabOpenResult { success: boolean; path: string; name: string }
export interface PrefabRevertResult { success: boolean; path: string; prefab: string; hadOverrides: boolean }
export interface PrefabSaveResult { success: boolean; path: string; name: string }
export interface SceneCreateResult { success: boolean; scene: string; path: string }
export interface SceneGetActiveResult { name: string; path: string; buildIndex: number; isLoaded: boolean; rootCount: number; isDirty: boolean }
export interface SceneGetDataResult { total: number; nextCursor?: string; name: string; path: string; rootObjects: Array<ObjectTree> }
export interface SceneListOpenPrefabMode { path: string; isDirty: boolean }
export interface SceneListOpenResult { success: boolean; scenes: Array<SceneListOpenScenesItem>; prefabMode: SceneListOpenPrefabMode | null }
export interface SceneListOpenScenesItem { name: string; path: string; buildIndex: number; isLoaded: boolean; rootCount: number; isDirty: boolean; isActive: boolean }
export interface SceneListResultItem { index: number; path: string; name: string; enabled: boolean }
export interface SceneLoadResult { success: boolean; scene: string; path: string }
export interface SceneOpenResult { success: boolean; scene: string }
export interface SceneQueryResult { total: number; nextCursor?: string; rows: Array<SceneQueryRowsItem> }
export interface SceneQueryRowsItem { file: string; object: string; id: string; active: boolean; component?: string; values: Record<string, unknown> }
export interface SceneSaveAllResult { success: boolean; message: string; saved: Array<string> }
export interface SceneSaveResult { success: boolean; scene: string; path: string }
export interface SceneSetActiveResult { success: boolean; scene: string; path: string }
export interface SceneSetBuildListPreviousItem { index: number; path: string; name: string; enabled: boolean }
export interface SceneSetBuildListResult { success: boolean; scenes: Array<SceneSetBuildListScenesItem>; previous: Array<SceneSetBuildListPreviousItem> }
export interface SceneSetBuildListScenesItem { index: number; path: string; name: string; enabled: boolean }
export interface SceneUnloadResult { success: boolean; scene: string; path: string }
export interface ScriptExecuteResult1 { success: boolean; executed: boolean; result: unknown; output: string; logs: Array<ScriptExecuteResult1LogsItem> }
export interface ScriptExecuteResult1LogsItem { type: "Log" | "Warning" | "Error" | "Assert" | "Exception" | "CompileError"; message: string }
export interface ScriptExecuteResult2 { success: boolean; method: string; type: string; result: unknown }
export interface ScriptFindEventCallsEventsItem { object?: string; component?: string; field?: string; line?: number; path: string; target: string | null; targetType: string | null; method: string; exists: boolean | null }
export interface ScriptFindEventCallsResult { total: number; nextCursor?: string; warnings?: Array<string>; events: Array<ScriptFindEventCallsEventsItem> }
export interface ScriptFindFieldUsesResult { total: number; nextCursor?: string; warnings?: Array<string>; uses: Array<ScriptFindFieldUsesUsesItem> }
export interface ScriptFindFieldUsesUsesItem { object?: string; component?: string; field?: string; line?: number; kind: "value" | "override" | "animation"; path: string; value?: unknown }
export interface ScriptLookUpMembersItem { name: string; signature: string; declaredBy: string; obsolete?: Obsolete }
export interface ScriptLookUpResult { success: boolean; count: number; total: number; nextCursor?: string; type: string; kind: "class" | "struct" | "interface" | "enum" | "delegate"; assembly: string; baseTypes: Array<string>; obsolete?: Obsolete; members: Array<ScriptLookUpMembersItem> }
export interface ScriptReadResult { success: boolean; content: string }
export interface ScriptWriteResult { success: boolean; path: string }
export interface ScriptableobjectCreateResult { success: boolean; path: string; name: string; type: string }
export interface ScriptableobjectGetFieldResult { success: boolean; field: string; value: unknown; type: string }
export interface ScriptableobjectListAssetsItem { path: string; name: string; type: string }
export interface ScriptableobjectListResult { success: boolean; count: number; total: number; nextCursor?: string; assets: Array<ScriptableobjectListAssetsItem> }
export interface ScriptableobjectLoadResult { success: boolean; path: string; name: string; type: string; fields: Record<string, unknown>; staleFields?: Record<string, unknown>; unsavedFields?: Array<string> }
export interface ScriptableobjectSaveResult { success: boolean; path: string }
export interface ScriptableobjectSetFieldResult { success: boolean; field: string; saved: boolean }
export interface SessionGetInfoResult { success: boolean; project: string | null; unityVersion: string | null; platform: string; dataPath: string; isPlaying: boolean; isPaused: boolean; processId: number | null; machineName: string | null; sessionId: string | null; projectPath: string; addonVersion: string | null }
export interface ShaderGetInfoPropertiesItem { name: string; description: string; type: string; flags: string }
export interface ShaderGetInfoResult { success: boolean; name: string; isSupported: boolean; renderQueue: number; propertyCount: number; properties: Array<ShaderGetInfoPropertiesItem> }
export interface ShaderGetKeywordsResult { success: boolean; name: string; keywords: Array<string> }
export interface ShaderListResult { success: boolean; count: number; total: number; nextCursor?: string; shaders: Array<ShaderListShadersItem> }
export interface ShaderListShadersItem { name: string | null; path: string; propertyCount: number | null; isSupported: boolean | null }
export interface Spread { min: number; mean: number; max: number }
export interface TestGetResultsResult { success: boolean; message: string; passed: number; failed: number; skipped: number; inconclusive: number; duration: number; total: number; tests: Array<TestGetResultsTestsItem>; nextCursor?: string }
export interface TestGetResultsTestsItem { name: string; status: "Passed" | "Failed" | "Skipped" | "Inconclusive"; duration: number; message: string | null; stackTrace: string | null }
export interface TestListResult { success: boolean; count: number; total: number; nextCursor?: string; tests: Array<TestListTestsItem> }
export interface TestListTestsItem { name: string; mode: "EditMode" | "PlayMode"; categories: Array<string> }
export interface TestRunFailuresItem { name: string; status: "Passed" | "Failed" | "Skipped" | "Inconclusive"; duration: number; message: string | null; stackTrace: string | null }
export interface TestRunResult { success: boolean; message: string; passed: number; failed: number; skipped: number; inconclusive: number; duration: number; total: number; failures: Array<TestRunFailuresItem>; note: string }
export interface TextureCreateResult { success: boolean; path: string; width: number; height: number; color: string }
export interface TextureGetInfoResult { success: boolean; path: string; name: string; width: number | null; height: number | null; format: string | null; mipmapCount: number | null; filterMode: string; wrapMode: string; isReadable: boolean; textureType: string | null; maxTextureSize: number | null }
export interface TextureListResult { success: boolean; count: number; total: number; nextCursor?: string; textures: Array<TextureListTexturesItem> }
export interface TextureListTexturesItem { path: string; name: string; width: number | null; height: number | null; format: string | null }
export interface TextureResizeResult { success: boolean; path: string; width: number; height: number; maxTextureSize: number; note: string }
export interface TextureSetPixelsResult { success: boolean; path: string; x: number; y: number; width: number; height: number; color: string }
export interface TransformGetPositionResult { success: boolean; x: Float; y: Float; z: Float }
export interface TransformGetRotationResult { success: boolean; x: Float; y: Float; z: Float }
export interface TransformGetScaleResult { success: boolean; x: Float; y: Float; z: Float }
export interface TransformSetPositionResult { success: boolean; position: Vector }
export interface TransformSetRotationResult { success: boolean; rotation: Vector }
export interface TransformSetScaleResult { success: boolean; scale: Vector }
export interface UnityCliResult { exitCode: number; stdout?: string; envelope?: Record<string, unknown>; data?: unknown; stderr: string; truncated: boolean }
export interface Vector { x: Float; y: Float; z: Float }
export interface Tools {
  app: {
    /** Tell whether the Editor is playing or paused, with its version, frame rate and game time. */ getState(parameters?: Record<string, never>): AppGetStateResult;
    /** Enter Play mode, to try the game. */ play(parameters?: { state?: boolean }): AppPlayResult | Planned;
    /** Pause Play mode, or resume it when it is paused. */ pause(parameters?: Record<string, never>): AppPauseResult | Planned;
    /** Leave Play mode. Changes made while playing are lost. */ stop(parameters?: Record<string, never>): AppStopResult | Planned;
  };
  asset: {
    /** Search assets by name and type. Use it to get paths and GUIDs. */ find(parameters?: { cursor?: string; folder?: string; limit?: number; maxCount?: number; query?: string; type?: string }): AssetFindResult;
    /** Copy an asset. The copy gets a new GUID. */ copy(parameters: { destination: string; source: string }): AssetCopyResult | Planned;
    /** Move or rename an asset, keeping references to it intact. */ move(parameters: { destination: string; source: string }): AssetMoveResult | Planned;
    /** Delete an asset or folder. project.findReferences shows first what uses it. */ delete(parameters: { path: string; moveToTrash?: boolean }): AssetDeleteResult | Planned;
    /** The same as editor.refresh. */ refresh(parameters?: { forceUpdate?: boolean }): AssetRefreshResult | Planned;
    /** Import one asset again, after its file changed. Like editor.refresh, it may reload scenes that changed on disk. */ import(parameters: { path: string; forceUpdate?: boolean }): AssetImportResult | Planned;
    /** Turn an asset's name into its path, packages included. */ getPath(parameters?: { name?: string; type?: string }): AssetGetPathResult;
    /** Create a folder, with any missing parents. */ createFolder(parameters: { path: string }): AssetCreateFolderResult | Planned;
    /** Write or replace a text file that is not Unity's YAML, also with Unity closed. It compiles nothing: editor.refresh does. */ writeText(parameters: { content: string; path: string }): AssetWriteTextResult | Planned;
    /** Change an asset's import settings, for all platforms or one, and import it again. */ setImporter(parameters: { path: string; clearOverride?: boolean; platform?: string; settings?: Record<string, unknown> }): AssetSetImporterResult | Planned;
    /** List the files in a .unitypackage, such as an Asset Store download, without importing it. Code is marked, and so is each file that would overwrite one of the project's. */ inspectPackage(parameters: { path: string; cursor?: string; limit?: number }): AssetInspectPackageResult;
    /** Import all of a .unitypackage. Its code then runs in the Editor, and its files overwrite those that they clash with. Call asset.inspectPackage first. */ importPackage(parameters: { path: string }): AssetImportPackageResult | Planned;
    /** Summarise a saved asset: an Animator Controller's states and transitions, an animation clip's bindings, import settings such as texture compression, or project settings such as tags, layers and the physics collision matrix. */ describe(parameters: { path: string; select?: string }): AssetDescribeResult;
    /** Show what changed between git revisions, by default from HEAD to the saved files: scenes, prefabs and assets by object, component and field, other text by lines. Use it to review changes before a commit. */ diff(parameters?: { cursor?: string; from?: string; limit?: number; maxDifferences?: number; mergeBase?: boolean; path?: unknown; to?: string }): AssetDiffResult;
    /** Find the references to an asset, a script or a folder's contents in the saved files. Use it to see where it is used, and whether it is safe to delete or move. */ getUsers(parameters: { path: string; cursor?: string; limit?: number }): AssetGetUsersResult;
    /** List what a saved asset pulls in, directly and through other assets, largest first. */ getDependencies(parameters: { path: string; cursor?: string; limit?: number; recursive?: boolean }): AssetGetDependenciesResult;
    /** Find broken references in the saved files: missing scripts, prefabs, assets, objects and UnityEvent methods. */ findMissing(parameters?: { cursor?: string; folder?: string; limit?: number }): AssetFindMissingResult;
    /** List the saved assets that nothing in a build leads to, largest first. Read cannotKnow before deleting any. */ findUnused(parameters?: { cursor?: string; folder?: string; limit?: number }): AssetFindUnusedResult;
    /** Find missing, orphaned and broken .meta files, and GUIDs that two assets share. */ checkMetas(parameters?: { cursor?: string; folder?: string; limit?: number }): AssetCheckMetasResult;
  };
  batch: {
    /** Run several Editor tools in one round trip. It is as risky as its riskiest command. */ execute(parameters: { commands: Array<unknown>; atomic?: boolean; stopOnError?: boolean }): BatchExecuteResult | Planned;
  };
  build: {
    /** Build the game from the build-settings scenes into the project's Builds folder. */ player(parameters?: { development?: boolean; name?: string; target?: string }): BuildPlayerResult | Planned;
  };
  component: {
    /** Add a component to an object. component.list finds type names. */ add(parameters: { gameObject: string; type: string }): ComponentAddResult | PlannedObject;
    /** Take a component off an object. */ remove(parameters: { gameObject: string; type: string; index?: number }): ComponentRemoveResult | Planned;
    /** Read a component's values. Use it to learn the field names that component.set takes. */ get(parameters: { gameObject: string; type: string; index?: number; scene?: string }): ComponentGetResult;
    /** Set one field of a component. */ set(parameters: { field: string; gameObject: string; type: string; index?: number; value?: unknown }): ComponentSetResult | Planned;
    /** Search the component types that can be added. For those on an object, use gameobject.getData. */ list(parameters?: { prefix?: string }): Array<string>;
    /** Search the component types that can be added. For those on an object, use gameobject.getData. */ list(parameters: { cursor?: string; limit: number; prefix?: string }): Page<Array<string>>;
  };
  console: {
    /** Read recent Console entries, oldest first. Use it to see what a change or a Play session logged. */ getLogs(parameters?: { count?: number; includeStackTrace?: boolean; since?: string; type?: "log" | "warning" | "error" | "exception" | "assert" | "all" }): ConsoleGetLogsResult;
    /** Read recent errors and exceptions, compile errors included. Check it after a compile or a failed action. */ getErrors(parameters?: { count?: number; includeStackTrace?: boolean; includeWarnings?: boolean; since?: string }): ConsoleGetErrorsResult;
    /** Empty the Console, so that the next read shows only new entries. */ clear(parameters?: Record<string, never>): ConsoleClearResult | Planned;
  };
  debug: {
    /** Write a line to the Console, for instance to mark a step. */ log(parameters?: { level?: "log" | "warning" | "error"; message?: string }): DebugLogResult;
    /** Take a picture of the game, the Scene view or one object, to check how a change looks. */ screenshot(parameters?: { camera?: string; filename?: string; frame?: string; height?: number; method?: "auto" | "camera" | "screencapture"; superSize?: number; view?: "game" | "scene"; width?: number }): DebugScreenshotResult;
    /** Outline the scene as indented text with component names. The cheapest way to see what it holds. */ hierarchy(parameters?: { depth?: number; scene?: string }): string;
    /** Outline the scene as indented text with component names. The cheapest way to see what it holds. */ hierarchy(parameters: { cursor?: string; depth?: number; limit: number; scene?: string }): Page<string>;
  };
  editor: {
    /** Import files that changed on disk and compile changed scripts. Call it after editing files outside Unity. Open scenes that changed on disk are reloaded, unless they have unsaved changes. */ refresh(parameters?: { forceUpdate?: boolean }): EditorRefreshResult | Planned;
    /** Compile the project's scripts, to learn whether they have errors. Like editor.refresh, it may reload scenes that changed on disk. */ recompile(parameters?: Record<string, never>): EditorRecompileResult | Planned;
    /** Reload the compiled scripts, which resets static state. */ domainReload(parameters?: Record<string, never>): EditorDomainReloadResult | Planned;
    /** Bring an Editor window to the front, opening it if needed. */ focusWindow(parameters?: { window?: string }): EditorFocusWindowResult;
    /** List the open Editor windows and tell which has the focus. */ listWindows(parameters?: Record<string, never>): EditorListWindowsResult;
    /** The same as app.getState. */ getState(parameters?: Record<string, never>): EditorGetStateResult;
    /** Enter Play mode, to try the game. */ play(parameters?: Record<string, never>): EditorPlayResult | Planned;
    /** Leave Play mode. Changes made while playing are lost. */ stop(parameters?: Record<string, never>): EditorStopResult | Planned;
    /** Pause Play mode, to inspect one moment. The stock add-on resumes on a second call. */ pause(parameters?: Record<string, never>): EditorPauseResult | Planned;
    /** Resume Play mode after a pause. */ unpause(parameters?: Record<string, never>): EditorUnpauseResult | Planned;
    /** Undo the latest change, as Ctrl-Z does. */ undo(parameters?: { steps?: number }): EditorUndoResult | Planned;
    /** Redo what editor.undo took back. */ redo(parameters?: { steps?: number }): EditorRedoResult | Planned;
    /** Read which objects and assets the user has selected. */ getSelection(parameters?: { cursor?: string; limit?: number }): EditorGetSelectionResult;
    /** Select objects or assets, to show them to the user or for a menu item. */ setSelection(parameters: { objects: Array<unknown> }): EditorSetSelectionResult | Planned;
    /** Measure frame times, draw calls and allocations while the game plays, and memory at any time. */ getStats(parameters?: { frames?: number }): EditorGetStatsResult;
  };
  gameobject: {
    /** Find objects by name, tag or component type. Use it to get an object's id before changing it. */ find(parameters?: { depth?: number; includeInactive?: boolean; name?: string; scene?: string; tag?: string; type?: string }): Array<ObjectTree>;
    /** Find objects by name, tag or component type. Use it to get an object's id before changing it. */ find(parameters: { cursor?: string; depth?: number; includeInactive?: boolean; limit: number; name?: string; scene?: string; tag?: string; type?: string }): Page<Array<ObjectTree>>;
    /** List a scene's objects as flat rows. Use it to survey or filter many objects at once. */ getAll(parameters?: { activeOnly?: boolean; cursor?: string; includePosition?: boolean; limit?: number; maxCount?: number; nameFilter?: string; rootOnly?: boolean; scene?: string }): GameobjectGetAllResult;
    /** Add an empty object or a primitive shape to the active scene. */ create(parameters?: { name?: string; parent?: string; position?: Record<string, unknown>; primitive?: "Cube" | "Sphere" | "Capsule" | "Cylinder" | "Plane" | "Quad" }): ObjectTree | PlannedObject;
    /** Remove an object and its children from the scene. To hide it instead, use gameobject.setActive. */ destroy(parameters: { name: string }): GameobjectDestroyResult | Planned;
    /** The same as gameobject.destroy. */ delete(parameters: { name: string }): GameobjectDeleteResult | Planned;
    /** Read one object: tag, layer, transform, component names and children. For a component's values, use component.get. */ getData(parameters: { name: string; depth?: number; includeComponents?: boolean; scene?: string }): ObjectTree;
    /** Switch an object on or off without removing it. */ setActive(parameters: { name: string; active?: boolean }): GameobjectSetActiveResult | Planned;
    /** Move an object under another, or to the scene's root. */ setParent(parameters: { child: string; parent?: string; worldPositionStays?: boolean }): GameobjectSetParentResult | Planned;
    /** Rename an object, or set its tag or layer. */ modify(parameters: { name: string; layer?: unknown; newName?: string; tag?: string }): GameobjectModifyResult | Planned;
    /** Copy an object with its children, beside the original. */ duplicate(parameters: { name: string; newName?: string }): GameobjectDuplicateResult | PlannedObject;
  };
  input: {
    /** Press a key and release it, to test the running game. */ keyPress(parameters: { key: string; duration?: number }): InputKeyPressResult | Planned;
    /** Hold a key until input.keyUp. */ keyDown(parameters: { key: string }): InputKeyDownResult | Planned;
    /** Release a key held by input.keyDown. */ keyUp(parameters: { key: string }): InputKeyUpResult | Planned;
    /** Type text into a UI input field. */ type(parameters: { text: string; elementName?: string; interval?: number }): InputTypeResult | Planned;
    /** Move the simulated pointer, for instance to hover. */ mouseMove(parameters?: { normalized?: boolean; x?: number; y?: number }): InputMouseMoveResult | Planned;
    /** Click at a screen position. For a named UI element, input.clickUI is surer. */ mouseClick(parameters?: { button?: number; clicks?: number; normalized?: boolean; x?: number; y?: number }): InputMouseClickResult | Planned;
    /** Drag between two screen positions, for sliders and drag-and-drop. */ mouseDrag(parameters?: { button?: number; endX?: number; endY?: number; normalized?: boolean; startX?: number; startY?: number; steps?: number }): InputMouseDragResult | Planned;
    /** Turn the mouse wheel at the pointer. */ mouseScroll(parameters?: { deltaX?: number; deltaY?: number }): InputMouseScrollResult | Planned;
    /** Read the pointer's position and the screen's size, to aim a click. */ getMousePosition(parameters?: Record<string, never>): InputGetMousePositionResult;
    /** Click a uGUI or UI Toolkit element by name, such as a button or toggle. */ clickUI(parameters?: { button?: number; name?: string; path?: string }): InputClickUIResult | Planned;
    /** List the game's uGUI and UI Toolkit controls and texts, with their places on the screen. */ listUI(parameters?: { cursor?: string; filter?: string; interactableOnly?: boolean; limit?: number }): InputListUIResult;
  };
  material: {
    /** Create a material asset. material.assign then puts it on an object. */ create(parameters?: { color?: string; metallic?: number; name?: string; path?: string; shader?: string; smoothness?: number }): MaterialCreateResult | Planned;
    /** Put a material on an object's renderer. */ assign(parameters: { target: string; material?: string; materialIndex?: number; materialName?: string }): MaterialAssignResult | Planned;
    /** Change a material's colour, surface, emission or tiling. Every object that uses it changes. */ modify(parameters?: { color?: string; emission?: string; emissionIntensity?: number; metallic?: number; name?: string; path?: string; smoothness?: number; tilingX?: number; tilingY?: number }): MaterialModifyResult | Planned;
    /** Read a material's shader and property values. */ getInfo(parameters?: { name?: string; path?: string }): MaterialGetInfoResult;
    /** List materials with their shaders. */ list(parameters?: { cursor?: string; filter?: string; folder?: string; limit?: number; maxCount?: number }): MaterialListResult;
  };
  menu: {
    /** Run a menu item, for features that no other tool reaches. One that opens a dialog blocks the Editor. */ execute(parameters: { menuPath: string }): MenuExecuteResult | Planned;
    /** List the paths of the Editor's menu items, for menu.execute. */ list(parameters?: { cursor?: string; filter?: string; limit?: number }): MenuListResult;
  };
  package: {
    /** Install a package, whose code then runs in the Editor. Check its source with the user first. */ add(parameters: { package: string; timeout?: number }): PackageAddResult | Planned;
    /** Take a package out of the project. */ remove(parameters: { package: string; timeout?: number }): PackageRemoveResult | Planned;
    /** List the project's packages with their versions. */ list(parameters?: { cursor?: string; includeBuiltIn?: boolean; limit?: number; timeout?: number }): PackageListResult;
    /** Search Unity's registry for a package to install. Uses the network. */ search(parameters?: { cursor?: string; limit?: number; query?: string; timeout?: number }): PackageSearchResult;
  };
  prefab: {
    /** Save a scene object as a prefab asset, to reuse it. */ create(parameters: { source: string; path?: string }): PrefabCreateResult | Planned;
    /** Place an instance of a prefab in the active scene. */ instantiate(parameters?: { name?: string; newName?: string; path?: string; x?: number; y?: number; z?: number }): PrefabInstantiateResult | PlannedObject;
    /** Open a prefab in Prefab Mode, so that object tools edit the prefab itself. */ open(parameters?: { name?: string; path?: string }): PrefabOpenResult | Planned;
    /** Leave Prefab Mode and return to the scene. */ close(parameters?: { saveChanges?: boolean }): PrefabCloseResult | Planned;
    /** Write the prefab that is open in Prefab Mode to disk. */ save(parameters?: Record<string, never>): PrefabSaveResult | Planned;
    /** Write all of an instance's overrides to its prefab, and so to every other instance. */ apply(parameters: { name: string }): PrefabApplyResult | Planned;
    /** Drop all of an instance's overrides, so that it matches its prefab again. */ revert(parameters: { name: string }): PrefabRevertResult | Planned;
    /** List how saved prefab instances or a variant differ from their source prefab: changed fields, added and removed parts, and stale overrides. */ getOverrides(parameters: { scene: string; cursor?: string; limit?: number; name?: string }): PrefabGetOverridesResult;
  };
  scene: {
    /** List the scenes in the build settings. For every scene file, use asset.find with type Scene. */ list(parameters?: Record<string, never>): Array<SceneListResultItem>;
    /** Tell which scene is active. A cheap first call before working on objects. */ getActive(parameters?: Record<string, never>): SceneGetActiveResult;
    /** Read a scene's object tree with transforms and component names. For a short outline, use debug.hierarchy. */ getData(parameters?: { cursor?: string; depth?: number; limit?: number; name?: string }): SceneGetDataResult;
    /** Load a build-settings scene in Play mode. In Edit mode, use scene.open. */ load(parameters: { name: string; additive?: boolean; mode?: "Single" | "Additive" }): SceneLoadResult | Planned;
    /** Open a scene for editing. */ open(parameters?: { discardChanges?: boolean; mode?: "Single" | "Additive"; name?: string; path?: string }): SceneOpenResult | Planned;
    /** Write the active scene to disk. Edits to objects stay in memory until this runs. */ save(parameters?: { path?: string }): SceneSaveResult | Planned;
    /** Write every open scene to disk. */ saveAll(parameters?: Record<string, never>): SceneSaveAllResult | Planned;
    /** Create a scene file and open it. */ create(parameters: { path: string; discardChanges?: boolean; empty?: boolean; mode?: "Single" | "Additive" }): SceneCreateResult | Planned;
    /** List the open scenes and the prefab in Prefab Mode, to see which is active and what is unsaved. */ listOpen(parameters?: Record<string, never>): SceneListOpenResult;
    /** Choose which open scene receives new objects and gives the lighting. */ setActive(parameters: { name: string }): SceneSetActiveResult | Planned;
    /** Close one of several open scenes, in Edit or Play mode. */ unload(parameters: { name: string; discardChanges?: boolean }): SceneUnloadResult | Planned;
    /** Replace the list of the build's scenes, which scene.list shows. */ setBuildList(parameters: { scenes: Array<unknown> }): SceneSetBuildListResult | Planned;
    /** Search all saved scenes and prefabs for objects by component, name, tag, layer or field value. Use it to find where a script is used, or which objects have a setting, across the whole project. */ query(parameters?: { component?: string; cursor?: string; fields?: Array<unknown>; in?: unknown; layer?: unknown; limit?: number; name?: string; tag?: string; where?: Record<string, unknown> }): SceneQueryResult;
  };
  script: {
    /** Run C# inside the Editor, with all its rights. Use it only when no other tool does the job. */ execute(parameters?: { args?: string; code?: string; method?: string; target?: string; type?: string }): ScriptExecuteResult1 | ScriptExecuteResult2 | Planned;
    /** Read a text file of the project, such as a script or shader. */ read(parameters: { path: string }): ScriptReadResult;
    /** List the C# files under a folder. */ list(parameters?: { folder?: string; pattern?: string }): Array<string>;
    /** List the C# files under a folder. */ list(parameters: { cursor?: string; folder?: string; limit: number; pattern?: string }): Page<Array<string>>;
    /** Write a text file, such as a C# script, and compile it. The code then runs in the Editor. */ write(parameters: { content: string; path: string; overwrite?: boolean; refresh?: boolean }): ScriptWriteResult | Planned;
    /** List a C# type's members as this Editor has them, and what is obsolete. Use it before writing code against an API. */ lookUp(parameters: { type: string; cursor?: string; limit?: number; member?: string }): ScriptLookUpResult;
    /** List the saved UnityEvent calls, such as a button's onClick listeners, and whether each method exists. Use it before you rename or remove a method. */ findEventCalls(parameters?: { cursor?: string; limit?: number; method?: string; type?: string }): ScriptFindEventCallsResult;
    /** List a serialized field's saved values, prefab overrides and animation bindings. Use it before you rename or remove the field. */ findFieldUses(parameters: { field: string; type: string; cursor?: string; limit?: number }): ScriptFindFieldUsesResult;
  };
  scriptableobject: {
    /** Create a ScriptableObject asset of one of the project's types. */ create(parameters: { type: string; name?: string; path?: string }): ScriptableobjectCreateResult | Planned;
    /** Read all the fields of a ScriptableObject asset. */ load(parameters?: { name?: string; path?: string }): ScriptableobjectLoadResult;
    /** Write a ScriptableObject to disk, after scriptableobject.setField with save false. */ save(parameters: { path: string }): ScriptableobjectSaveResult | Planned;
    /** Read one field of a ScriptableObject asset. */ getField(parameters: { field: string; path: string }): ScriptableobjectGetFieldResult;
    /** Set one field of a ScriptableObject asset. */ setField(parameters: { field: string; path: string; value: unknown; save?: boolean }): ScriptableobjectSetFieldResult | Planned;
    /** List ScriptableObject assets with their types. */ list(parameters?: { cursor?: string; folder?: string; limit?: number; maxCount?: number; type?: string }): ScriptableobjectListResult;
  };
  session: {
    /** Tell which project and Unity version is answering. Use it to be sure of the target. */ getInfo(parameters?: Record<string, never>): SessionGetInfoResult;
  };
  shader: {
    /** List shaders, to choose one for a material. */ list(parameters?: { cursor?: string; filter?: string; includeBuiltIn?: boolean; limit?: number; maxCount?: number }): ShaderListResult;
    /** Read which properties a shader has. */ getInfo(parameters?: { name?: string; path?: string }): ShaderGetInfoResult;
    /** List the keywords that switch a shader's variants. */ getKeywords(parameters: { name: string }): ShaderGetKeywordsResult;
  };
  test: {
    /** Run the project's tests. The stock add-on only starts them. */ run(parameters?: { category?: string; filter?: string; mode?: "EditMode" | "PlayMode" }): TestRunResult | Planned;
    /** List the project's tests, to choose a filter for test.run. */ list(parameters?: { cursor?: string; limit?: number; testMode?: "EditMode" | "PlayMode" }): TestListResult;
    /** Read the results of the latest test run. */ getResults(parameters?: { cursor?: string; limit?: number }): TestGetResultsResult;
  };
  texture: {
    /** Create a PNG of one colour, for instance as a placeholder. */ create(parameters?: { color?: string; height?: number; name?: string; path?: string; width?: number }): TextureCreateResult | Planned;
    /** Read a texture's size, format and import settings. */ getInfo(parameters?: { name?: string; path?: string }): TextureGetInfoResult;
    /** Fill a rectangle of a texture with one colour, rewriting its file. */ setPixels(parameters: { path: string; color?: string; height?: number; width?: number; x?: number; y?: number }): TextureSetPixelsResult | Planned;
    /** Limit a texture's imported size, to save memory. Its source file stays as it is. */ resize(parameters: { height: number; path: string; width: number }): TextureResizeResult | Planned;
    /** List textures with their sizes. */ list(parameters?: { cursor?: string; filter?: string; folder?: string; limit?: number; maxCount?: number }): TextureListResult;
  };
  transform: {
    /** Read an object's world position. */ getPosition(parameters: { name: string; scene?: string }): TransformGetPositionResult;
    /** Read an object's world rotation as Euler angles in degrees. */ getRotation(parameters: { name: string; scene?: string }): TransformGetRotationResult;
    /** Read an object's local scale. */ getScale(parameters: { name: string; scene?: string }): TransformGetScaleResult;
    /** Move an object to a world position. */ setPosition(parameters: { name: string; x?: number; y?: number; z?: number }): TransformSetPositionResult | Planned;
    /** Turn an object to world Euler angles in degrees. */ setRotation(parameters: { name: string; x?: number; y?: number; z?: number }): TransformSetRotationResult | Planned;
    /** Set an object's local scale. */ setScale(parameters: { name: string; x?: number; y?: number; z?: number }): TransformSetScaleResult | Planned;
  };
  unity: {
    /** Through Unity's own CLI, list the running Editors that have the Pipeline package. Call it before the other unity tools. */ status(parameters?: Record<string, never>): unknown;
    /** Through Unity's own CLI, list the Editor's Pipeline commands with their parameters. Names differ between releases, so look here first. */ listCommands(parameters?: { query?: string }): unknown;
    /** Through Unity's own CLI, run one Pipeline command. It counts as read-only when the allowlist names pipeline.<name>. */ command(parameters: { name: string; args?: Record<string, unknown> }): unknown | Planned;
    /** Through Unity's own CLI, run C# in the Editor. Use it where no command does the job. */ eval(parameters: { code: string }): unknown | Planned;
    /** Run Unity's own CLI with any arguments: to create or open a project, install an Editor, test or build. */ cli(parameters: { args: Array<unknown> }): UnityCliResult | Planned;
  };
}
