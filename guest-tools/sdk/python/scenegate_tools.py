# Generated from host/gate/catalogue.json and results.json by `cargo xtask reference`. Do not edit.
# ruff: noqa
# fmt: off
from collections.abc import Mapping, Sequence
from typing import Any, List, Literal, NotRequired, Protocol, TypedDict, overload

type Float = float | Literal["NaN", "Infinity", "-Infinity"]
class Page[Items](TypedDict): items: Items; total: int; nextCursor: NotRequired[str]
class Planned(TypedDict): planned: Literal[True]
class PlannedObject(Planned): id: str
AppGetStateResult = TypedDict("AppGetStateResult", {"isPlaying": 'bool', "isPaused": 'bool', "platform": 'str', "unityVersion": 'str', "productName": 'str', "dataPath": 'str', "fps": 'float', "time": 'float', "frameCount": 'int', "isFocused": 'bool', "isCompiling": 'bool', "hasCompileErrors": 'bool'})
AppPauseResult = TypedDict("AppPauseResult", {"success": 'bool', "isPaused": 'bool'})
AppPlayResult = TypedDict("AppPlayResult", {"success": 'bool', "isPlaying": 'bool', "isPaused": 'bool', "frameCount": 'int'})
AppStopResult = TypedDict("AppStopResult", {"success": 'bool', "isPlaying": 'bool', "isPaused": 'bool', "frameCount": 'int'})
AssetCheckMetasFindingsItem = TypedDict("AssetCheckMetasFindingsItem", {"object": NotRequired['str'], "component": NotRequired['str'], "field": NotRequired['str'], "line": NotRequired['int'], "kind": 'str', "severity": 'Literal["error", "warning", "note"]', "path": 'str', "message": 'str', "guid": NotRequired['str'], "id": NotRequired['str'], "bytes": NotRequired['int']})
AssetCheckMetasResult = TypedDict("AssetCheckMetasResult", {"total": 'int', "nextCursor": NotRequired['str'], "warnings": NotRequired['List[str]'], "findings": 'List[AssetCheckMetasFindingsItem]', "checked": 'int'})
AssetCopyResult = TypedDict("AssetCopyResult", {"success": 'bool', "source": 'str', "destination": 'str'})
AssetCreateFolderResult = TypedDict("AssetCreateFolderResult", {"success": 'bool', "path": 'str', "guid": 'str', "created": 'bool'})
AssetDeleteResult = TypedDict("AssetDeleteResult", {"success": 'bool', "path": 'str', "movedToTrash": 'bool'})
AssetDescribeResult = TypedDict("AssetDescribeResult", {"path": 'str', "kind": 'str', "summary": 'Any'})
AssetDiffFilesItem = TypedDict("AssetDiffFilesItem", {"path": 'str', "change": 'Literal["added", "removed", "moved", "renamed", "changed"]', "from": NotRequired['str'], "compared": 'Literal["objects", "lines", "size", "nothing"]', "differences": 'List[AssetDiffFilesItemDifferencesItem]', "leftOut": NotRequired['List[str]']})
AssetDiffFilesItemDifferencesItem = TypedDict("AssetDiffFilesItemDifferencesItem", {"kind": 'Literal["added", "removed", "moved", "renamed", "changed"]', "object": 'str', "component": NotRequired['str'], "field": NotRequired['str'], "before": NotRequired['Any'], "after": NotRequired['Any'], "id": NotRequired['str'], "override": NotRequired['Literal["added", "removed", "changed"]'], "stale": NotRequired['bool'], "above": NotRequired['List[str]'], "below": NotRequired['List[str]']})
AssetDiffResult = TypedDict("AssetDiffResult", {"total": 'int', "nextCursor": NotRequired['str'], "from": 'str', "to": 'str | None', "files": 'List[AssetDiffFilesItem]', "resaved": 'List[str]'})
AssetFindAssetsItem = TypedDict("AssetFindAssetsItem", {"path": 'str', "name": 'str', "type": 'str | None', "guid": 'str | None'})
AssetFindMissingFindingsItem = TypedDict("AssetFindMissingFindingsItem", {"object": NotRequired['str'], "component": NotRequired['str'], "field": NotRequired['str'], "line": NotRequired['int'], "kind": 'str', "severity": 'Literal["error", "warning", "note"]', "path": 'str', "message": 'str', "guid": NotRequired['str'], "id": NotRequired['str'], "bytes": NotRequired['int']})
AssetFindMissingResult = TypedDict("AssetFindMissingResult", {"total": 'int', "nextCursor": NotRequired['str'], "warnings": NotRequired['List[str]'], "findings": 'List[AssetFindMissingFindingsItem]', "checked": 'int', "unknown": 'List[AssetFindMissingUnknownItem]', "unknownTotal": 'int'})
AssetFindMissingUnknownItem = TypedDict("AssetFindMissingUnknownItem", {"guid": 'str', "expected": 'str', "uses": 'int', "firstUsedIn": 'str'})
AssetFindResult = TypedDict("AssetFindResult", {"success": 'bool', "count": 'int', "total": 'int', "nextCursor": NotRequired['str'], "assets": 'List[AssetFindAssetsItem]'})
AssetFindUnusedFindingsItem = TypedDict("AssetFindUnusedFindingsItem", {"object": NotRequired['str'], "component": NotRequired['str'], "field": NotRequired['str'], "line": NotRequired['int'], "kind": 'str', "severity": 'Literal["error", "warning", "note"]', "path": 'str', "message": 'str', "guid": NotRequired['str'], "id": NotRequired['str'], "bytes": NotRequired['int']})
AssetFindUnusedResult = TypedDict("AssetFindUnusedResult", {"total": 'int', "nextCursor": NotRequired['str'], "warnings": NotRequired['List[str]'], "findings": 'List[AssetFindUnusedFindingsItem]', "totalBytes": 'int', "cannotKnow": 'List[str]'})
AssetGetDependenciesDependenciesItem = TypedDict("AssetGetDependenciesDependenciesItem", {"path": 'str', "guid": 'str', "bytes": 'int', "direct": 'bool', "via": 'str'})
AssetGetDependenciesResult = TypedDict("AssetGetDependenciesResult", {"total": 'int', "nextCursor": NotRequired['str'], "warnings": NotRequired['List[str]'], "path": 'str', "guid": 'str', "totalBytes": 'int', "unresolved": 'List[str]', "dependencies": 'List[AssetGetDependenciesDependenciesItem]'})
AssetGetPathResult = TypedDict("AssetGetPathResult", {"success": 'bool', "path": 'str', "allPaths": 'List[str]', "total": 'int'})
AssetGetUsersReferencesItem = TypedDict("AssetGetUsersReferencesItem", {"path": 'str', "hits": 'List[AssetGetUsersReferencesItemHitsItem]', "moreHits": NotRequired['int'], "binary": NotRequired['bool'], "ignoredByUnity": NotRequired['bool']})
AssetGetUsersReferencesItemHitsItem = TypedDict("AssetGetUsersReferencesItemHitsItem", {"object": NotRequired['str'], "component": NotRequired['str'], "field": NotRequired['str'], "line": NotRequired['int'], "uses": NotRequired['str']})
AssetGetUsersResult = TypedDict("AssetGetUsersResult", {"total": 'int', "nextCursor": NotRequired['str'], "warnings": NotRequired['List[str]'], "path": 'str', "guid": 'str', "references": 'List[AssetGetUsersReferencesItem]', "throughPrefabs": 'List[AssetGetUsersThroughPrefabsItem]'})
AssetGetUsersThroughPrefabsItem = TypedDict("AssetGetUsersThroughPrefabsItem", {"path": 'str', "hits": 'List[AssetGetUsersThroughPrefabsItemHitsItem]', "moreHits": NotRequired['int'], "binary": NotRequired['bool'], "ignoredByUnity": NotRequired['bool']})
AssetGetUsersThroughPrefabsItemHitsItem = TypedDict("AssetGetUsersThroughPrefabsItemHitsItem", {"object": NotRequired['str'], "component": NotRequired['str'], "field": NotRequired['str'], "line": NotRequired['int'], "uses": NotRequired['str']})
AssetImportPackageResult = TypedDict("AssetImportPackageResult", {"success": 'bool', "path": 'str'})
AssetImportResult = TypedDict("AssetImportResult", {"success": 'bool', "path": 'str'})
AssetInspectPackageFilesItem = TypedDict("AssetInspectPackageFilesItem", {"path": 'str', "guid": 'str | None', "bytes": 'int | None', "isCode": 'bool', "clashes": 'List[AssetInspectPackageFilesItemClashesItem]'})
AssetInspectPackageFilesItemClashesItem = TypedDict("AssetInspectPackageFilesItemClashesItem", {"kind": 'Literal["path", "guid"]', "with": 'str'})
AssetInspectPackageResult = TypedDict("AssetInspectPackageResult", {"success": 'bool', "count": 'int', "total": 'int', "nextCursor": NotRequired['str'], "codeFiles": 'int', "clashingFiles": 'int', "files": 'List[AssetInspectPackageFilesItem]'})
AssetMoveResult = TypedDict("AssetMoveResult", {"success": 'bool', "source": 'str', "destination": 'str', "error": 'None'})
AssetRefreshResult = TypedDict("AssetRefreshResult", {"success": 'bool', "action": 'Literal["refresh"]', "forceUpdate": 'bool'})
AssetSetImporterResult = TypedDict("AssetSetImporterResult", {"success": 'bool', "path": 'str', "importer": 'str', "platform": 'str | None', "settings": 'dict[str, Any]'})
AssetWriteTextResult = TypedDict("AssetWriteTextResult", {"success": 'bool', "path": 'str'})
BatchExecuteResult = TypedDict("BatchExecuteResult", {"success": 'bool', "total": 'int', "executed": 'int', "errors": 'int', "results": 'List[BatchExecuteResultsItem]', "rolledBack": NotRequired['bool'], "notRestored": NotRequired['List[str]'], "notRestoredCommands": NotRequired['List[int]']})
BatchExecuteResultsItem = TypedDict("BatchExecuteResultsItem", {"tool": 'str', "success": 'bool', "result": 'Any', "error": NotRequired['str'], "code": NotRequired['str'], "warnings": NotRequired['List[str]']})
BuildPlayerResult = TypedDict("BuildPlayerResult", {"success": 'bool', "target": 'str', "path": 'str', "bytes": 'int', "seconds": 'float', "warnings": 'int'})
ComponentAddResult = TypedDict("ComponentAddResult", {"success": 'bool', "component": 'str', "id": 'str'})
ComponentGetResult = TypedDict("ComponentGetResult", {"type": 'str', "fullType": 'str', "id": 'str', "gameObject": 'str', "fields": 'dict[str, Any]', "staleFields": NotRequired['dict[str, Any]'], "unsavedFields": NotRequired['List[str]']})
ComponentRemoveResult = TypedDict("ComponentRemoveResult", {"success": 'bool', "removed": NotRequired['int']})
ComponentSetResult = TypedDict("ComponentSetResult", {"success": 'bool'})
ConsoleClearResult = TypedDict("ConsoleClearResult", {"success": 'bool'})
ConsoleGetErrorsErrorsItem = TypedDict("ConsoleGetErrorsErrorsItem", {"time": 'str | None', "type": 'Literal["Log", "Warning", "Error", "Assert", "Exception", "CompileError"]', "message": 'str', "stackTrace": NotRequired['str']})
ConsoleGetErrorsResult = TypedDict("ConsoleGetErrorsResult", {"success": 'bool', "count": 'int', "errors": 'List[ConsoleGetErrorsErrorsItem]', "total": 'int', "cursor": NotRequired['str']})
ConsoleGetLogsLogsItem = TypedDict("ConsoleGetLogsLogsItem", {"time": 'str', "type": 'Literal["Log", "Warning", "Error", "Assert", "Exception", "CompileError"]', "msg": 'str', "stack": NotRequired['str']})
ConsoleGetLogsResult = TypedDict("ConsoleGetLogsResult", {"success": 'bool', "count": 'int', "logs": 'List[ConsoleGetLogsLogsItem]', "total": 'int', "cursor": 'str'})
DebugLogResult = TypedDict("DebugLogResult", {"success": 'bool'})
DebugScreenshotImage = TypedDict("DebugScreenshotImage", {"mimeType": 'Literal["image/png"]', "data": 'str'})
DebugScreenshotResult = TypedDict("DebugScreenshotResult", {"success": 'bool', "path": 'str', "mode": 'Literal["camera", "screencapture"]', "width": 'int', "height": 'int', "image": 'DebugScreenshotImage'})
EditorDomainReloadResult = TypedDict("EditorDomainReloadResult", {"success": 'bool', "action": 'Literal["domainReload"]', "note": 'str'})
EditorFocusWindowResult = TypedDict("EditorFocusWindowResult", {"success": 'bool', "window": 'str', "focused": 'bool'})
EditorGetSelectionResult = TypedDict("EditorGetSelectionResult", {"success": 'bool', "count": 'int', "total": 'int', "nextCursor": NotRequired['str'], "objects": 'List[Handle]', "active": 'Handle | None'})
EditorGetStateResult = TypedDict("EditorGetStateResult", {"isPlaying": 'bool', "isPaused": 'bool', "platform": 'str', "unityVersion": 'str', "productName": 'str', "dataPath": 'str', "fps": 'float', "time": 'float', "frameCount": 'int', "isFocused": 'bool', "isCompiling": 'bool', "hasCompileErrors": 'bool'})
EditorGetStatsMemory = TypedDict("EditorGetStatsMemory", {"allocatedBytes": 'int', "reservedBytes": 'int', "managedBytes": 'int'})
EditorGetStatsResult = TypedDict("EditorGetStatsResult", {"success": 'bool', "frames": 'int', "frameMs": NotRequired['Spread'], "drawCalls": NotRequired['Spread'], "setPassCalls": NotRequired['Spread'], "triangles": NotRequired['Spread'], "vertices": NotRequired['Spread'], "garbageBytes": NotRequired['Spread'], "memory": 'EditorGetStatsMemory'})
EditorListWindowsResult = TypedDict("EditorListWindowsResult", {"success": 'bool', "windows": 'List[EditorListWindowsWindowsItem]', "count": 'int'})
EditorListWindowsWindowsItem = TypedDict("EditorListWindowsWindowsItem", {"title": 'str', "type": 'str', "focused": 'bool', "position": 'str'})
EditorPauseResult = TypedDict("EditorPauseResult", {"success": 'bool', "isPaused": 'bool'})
EditorPlayResult = TypedDict("EditorPlayResult", {"success": 'bool', "isPlaying": 'bool', "isPaused": 'bool', "frameCount": 'int'})
EditorRecompileResult = TypedDict("EditorRecompileResult", {"success": 'bool', "action": 'Literal["recompile"]'})
EditorRedoResult = TypedDict("EditorRedoResult", {"success": 'bool', "steps": 'int', "names": 'List[str]'})
EditorRefreshResult = TypedDict("EditorRefreshResult", {"success": 'bool', "action": 'Literal["refresh"]', "forceUpdate": 'bool'})
EditorSetSelectionResult = TypedDict("EditorSetSelectionResult", {"success": 'bool', "objects": 'List[Handle]'})
EditorStopResult = TypedDict("EditorStopResult", {"success": 'bool', "isPlaying": 'bool', "isPaused": 'bool', "frameCount": 'int'})
EditorUndoResult = TypedDict("EditorUndoResult", {"success": 'bool', "steps": 'int', "names": 'List[str]'})
EditorUnpauseResult = TypedDict("EditorUnpauseResult", {"success": 'bool', "isPaused": 'bool'})
GameobjectDeleteResult = TypedDict("GameobjectDeleteResult", {"success": 'bool', "destroyed": 'str', "path": 'str'})
GameobjectDestroyResult = TypedDict("GameobjectDestroyResult", {"success": 'bool', "destroyed": 'str', "path": 'str'})
GameobjectDuplicatePrefab = TypedDict("GameobjectDuplicatePrefab", {"source": 'str | None', "isRoot": 'bool'})
GameobjectDuplicateResult = TypedDict("GameobjectDuplicateResult", {"name": 'str', "id": 'str', "path": 'str', "tag": 'str', "layer": 'str', "active": 'bool', "position": 'Vector', "rotation": 'Vector', "scale": 'Vector', "components": NotRequired['List[str]'], "childCount": 'int', "children": NotRequired['List[ObjectTree]'], "partial": NotRequired['bool'], "prefab": NotRequired['GameobjectDuplicatePrefab'], "success": 'bool'})
GameobjectGetAllObjectsItem = TypedDict("GameobjectGetAllObjectsItem", {"name": 'str', "id": 'str', "path": 'str', "tag": 'str', "layer": 'str', "active": 'bool', "x": NotRequired['Float'], "y": NotRequired['Float'], "z": NotRequired['Float'], "parent": NotRequired['str'], "partial": NotRequired['bool']})
GameobjectGetAllResult = TypedDict("GameobjectGetAllResult", {"success": 'bool', "count": 'int', "total": 'int', "nextCursor": NotRequired['str'], "objects": 'List[GameobjectGetAllObjectsItem]'})
GameobjectModifyResult = TypedDict("GameobjectModifyResult", {"name": 'str', "id": 'str', "path": 'str', "tag": 'str', "layer": 'str', "active": 'bool', "success": 'bool'})
GameobjectSetActiveResult = TypedDict("GameobjectSetActiveResult", {"success": 'bool', "name": 'str', "active": 'bool'})
GameobjectSetParentResult = TypedDict("GameobjectSetParentResult", {"success": 'bool', "path": 'str'})
Handle = TypedDict("Handle", {"name": 'str', "type": 'str', "id": 'str', "path": NotRequired['str'], "assetPath": NotRequired['str'], "guid": NotRequired['str']})
InputClickUIResult = TypedDict("InputClickUIResult", {"success": 'bool', "frames": 'int', "frameCount": 'int', "time": 'float', "focused": 'bool', "target": 'str', "method": 'Literal["Button.onClick", "Toggle", "PointerClick", "UIToolkit"]', "isOn": NotRequired['bool']})
InputGetMousePositionResult = TypedDict("InputGetMousePositionResult", {"x": 'float', "y": 'float', "normalizedX": 'Float', "normalizedY": 'Float', "screenWidth": 'float', "screenHeight": 'float', "simulated": 'bool'})
InputKeyDownResult = TypedDict("InputKeyDownResult", {"success": 'bool', "frames": 'int', "frameCount": 'int', "time": 'float', "focused": 'bool', "key": 'str', "keyCode": 'str', "state": 'Literal["down"]'})
InputKeyPressResult = TypedDict("InputKeyPressResult", {"success": 'bool', "frames": 'int', "frameCount": 'int', "time": 'float', "focused": 'bool', "key": 'str', "keyCode": 'str', "duration": 'float'})
InputKeyUpResult = TypedDict("InputKeyUpResult", {"success": 'bool', "frames": 'int', "frameCount": 'int', "time": 'float', "focused": 'bool', "key": 'str', "keyCode": 'str', "state": 'Literal["up"]'})
InputListUIElementsItem = TypedDict("InputListUIElementsItem", {"system": 'Literal["uGUI", "UI Toolkit"]', "path": 'str', "id": 'str | None', "type": 'str', "text": 'str | None', "interactable": 'bool', "isOn": 'bool | None', "rect": 'InputListUIElementsItemRect | None'})
InputListUIElementsItemRect = TypedDict("InputListUIElementsItemRect", {"x": 'float', "y": 'float', "width": 'float', "height": 'float'})
InputListUIResult = TypedDict("InputListUIResult", {"success": 'bool', "count": 'int', "total": 'int', "nextCursor": NotRequired['str'], "elements": 'List[InputListUIElementsItem]', "screenWidth": 'float', "screenHeight": 'float'})
InputMouseClickResult = TypedDict("InputMouseClickResult", {"success": 'bool', "frames": 'int', "frameCount": 'int', "time": 'float', "focused": 'bool', "x": 'float', "y": 'float', "button": 'int', "clicks": 'int', "method": 'Literal["UI_EventSystem", "raw_events"]', "target": NotRequired['str']})
InputMouseDragResult = TypedDict("InputMouseDragResult", {"success": 'bool', "frames": 'int', "frameCount": 'int', "time": 'float', "focused": 'bool', "startX": 'float', "startY": 'float', "endX": 'float', "endY": 'float', "button": 'int', "steps": 'int', "target": NotRequired['str']})
InputMouseMoveResult = TypedDict("InputMouseMoveResult", {"success": 'bool', "frames": 'int', "frameCount": 'int', "time": 'float', "focused": 'bool', "x": 'float', "y": 'float', "screenWidth": 'float', "screenHeight": 'float'})
InputMouseScrollResult = TypedDict("InputMouseScrollResult", {"success": 'bool', "frames": 'int', "frameCount": 'int', "time": 'float', "focused": 'bool', "deltaX": 'float', "deltaY": 'float', "target": NotRequired['str']})
InputTypeResult = TypedDict("InputTypeResult", {"success": 'bool', "frames": 'int', "frameCount": 'int', "time": 'float', "focused": 'bool', "text": 'str', "method": 'str', "target": NotRequired['str'], "value": NotRequired['str'], "length": NotRequired['int']})
MaterialAssignResult = TypedDict("MaterialAssignResult", {"success": 'bool', "target": 'str', "material": 'str'})
MaterialCreateResult = TypedDict("MaterialCreateResult", {"success": 'bool', "path": 'str', "name": 'str', "shader": 'str'})
MaterialGetInfoResult = TypedDict("MaterialGetInfoResult", {"success": 'bool', "path": 'str', "name": 'str', "shader": 'str | None', "properties": 'dict[str, Any]', "keywords": 'List[str]'})
MaterialListMaterialsItem = TypedDict("MaterialListMaterialsItem", {"name": 'str', "path": 'str', "shader": 'str | None'})
MaterialListResult = TypedDict("MaterialListResult", {"success": 'bool', "count": 'int', "total": 'int', "nextCursor": NotRequired['str'], "materials": 'List[MaterialListMaterialsItem]'})
MaterialModifyResult = TypedDict("MaterialModifyResult", {"success": 'bool', "material": 'str', "modified": 'List[str]'})
MenuExecuteResult = TypedDict("MenuExecuteResult", {"success": 'bool', "menuPath": 'str'})
MenuListResult = TypedDict("MenuListResult", {"success": 'bool', "count": 'int', "total": 'int', "nextCursor": NotRequired['str'], "menuPaths": 'List[str]'})
ObjectTree = TypedDict("ObjectTree", {"name": 'str', "id": 'str', "path": 'str', "tag": 'str', "layer": 'str', "active": 'bool', "position": 'Vector', "rotation": 'Vector', "scale": 'Vector', "components": NotRequired['List[str]'], "childCount": 'int', "children": NotRequired['List[ObjectTree]'], "partial": NotRequired['bool'], "prefab": NotRequired['ObjectTreePrefab']})
ObjectTreePrefab = TypedDict("ObjectTreePrefab", {"source": 'str | None', "isRoot": 'bool'})
Obsolete = TypedDict("Obsolete", {"message": 'str', "isError": 'bool', "replacement": 'str | None'})
PackageAddResult = TypedDict("PackageAddResult", {"name": 'str', "version": 'str', "displayName": 'str', "success": 'bool'})
PackageListPackagesItem = TypedDict("PackageListPackagesItem", {"name": 'str', "version": 'str', "displayName": 'str', "source": 'str', "direct": 'bool', "folder": NotRequired['str | None']})
PackageListResult = TypedDict("PackageListResult", {"success": 'bool', "count": 'int', "total": 'int', "nextCursor": NotRequired['str'], "packages": 'List[PackageListPackagesItem]'})
PackageRemoveResult = TypedDict("PackageRemoveResult", {"success": 'bool', "removed": 'str'})
PackageSearchResult = TypedDict("PackageSearchResult", {"success": 'bool', "count": 'int', "total": 'int', "nextCursor": NotRequired['str'], "results": 'List[PackageSearchResultsItem]'})
PackageSearchResultsItem = TypedDict("PackageSearchResultsItem", {"name": 'str', "version": 'str', "displayName": 'str', "description": 'str | None'})
PrefabApplyResult = TypedDict("PrefabApplyResult", {"success": 'bool', "path": 'str', "prefab": 'str', "hadOverrides": 'bool'})
PrefabCloseResult = TypedDict("PrefabCloseResult", {"success": 'bool', "closed": 'str'})
PrefabCreateResult = TypedDict("PrefabCreateResult", {"success": 'bool', "path": 'str', "name": 'str', "error": 'None'})
PrefabGetOverridesDifferencesItem = TypedDict("PrefabGetOverridesDifferencesItem", {"kind": 'Literal["added", "removed", "moved", "renamed", "changed"]', "object": 'str', "component": NotRequired['str'], "field": NotRequired['str'], "before": NotRequired['Any'], "after": NotRequired['Any'], "stale": NotRequired['bool'], "instance": 'str', "source": 'str | None'})
PrefabGetOverridesResult = TypedDict("PrefabGetOverridesResult", {"total": 'int', "nextCursor": NotRequired['str'], "scene": 'str', "differences": 'List[PrefabGetOverridesDifferencesItem]'})
PrefabInstantiateResult = TypedDict("PrefabInstantiateResult", {"success": 'bool', "name": 'str', "id": 'str', "path": 'str', "prefab": 'str', "position": 'Vector'})
PrefabOpenResult = TypedDict("PrefabOpenResult", {"success": 'bool', "path": 'str', "name": 'str'})
PrefabRevertResult = TypedDict("PrefabRevertResult", {"success": 'bool', "path": 'str', "prefab": 'str', "hadOverrides": 'bool'})
PrefabSaveResult = TypedDict("PrefabSaveResult", {"success": 'bool', "path": 'str', "name": 'str'})
SceneCreateResult = TypedDict("SceneCreateResult", {"success": 'bool', "scene": 'str', "path": 'str'})
SceneGetActiveResult = TypedDict("SceneGetActiveResult", {"name": 'str', "path": 'str', "buildIndex": 'int', "isLoaded": 'bool', "rootCount": 'int', "isDirty": 'bool'})
SceneGetDataResult = TypedDict("SceneGetDataResult", {"total": 'int', "nextCursor": NotRequired['str'], "name": 'str', "path": 'str', "rootObjects": 'List[ObjectTree]'})
SceneListOpenPrefabMode = TypedDict("SceneListOpenPrefabMode", {"path": 'str', "isDirty": 'bool'})
SceneListOpenResult = TypedDict("SceneListOpenResult", {"success": 'bool', "scenes": 'List[SceneListOpenScenesItem]', "prefabMode": 'SceneListOpenPrefabMode | None'})
SceneListOpenScenesItem = TypedDict("SceneListOpenScenesItem", {"name": 'str', "path": 'str', "buildIndex": 'int', "isLoaded": 'bool', "rootCount": 'int', "isDirty": 'bool', "isActive": 'bool'})
SceneListResultItem = TypedDict("SceneListResultItem", {"index": 'int', "path": 'str', "name": 'str', "enabled": 'bool'})
SceneLoadResult = TypedDict("SceneLoadResult", {"success": 'bool', "scene": 'str', "path": 'str'})
SceneOpenResult = TypedDict("SceneOpenResult", {"success": 'bool', "scene": 'str'})
SceneQueryResult = TypedDict("SceneQueryResult", {"total": 'int', "nextCursor": NotRequired['str'], "rows": 'List[SceneQueryRowsItem]'})
SceneQueryRowsItem = TypedDict("SceneQueryRowsItem", {"file": 'str', "object": 'str', "id": 'str', "active": 'bool', "component": NotRequired['str'], "values": 'dict[str, Any]'})
SceneSaveAllResult = TypedDict("SceneSaveAllResult", {"success": 'bool', "message": 'str', "saved": 'List[str]'})
SceneSaveResult = TypedDict("SceneSaveResult", {"success": 'bool', "scene": 'str', "path": 'str'})
SceneSetActiveResult = TypedDict("SceneSetActiveResult", {"success": 'bool', "scene": 'str', "path": 'str'})
SceneSetBuildListPreviousItem = TypedDict("SceneSetBuildListPreviousItem", {"index": 'int', "path": 'str', "name": 'str', "enabled": 'bool'})
SceneSetBuildListResult = TypedDict("SceneSetBuildListResult", {"success": 'bool', "scenes": 'List[SceneSetBuildListScenesItem]', "previous": 'List[SceneSetBuildListPreviousItem]'})
SceneSetBuildListScenesItem = TypedDict("SceneSetBuildListScenesItem", {"index": 'int', "path": 'str', "name": 'str', "enabled": 'bool'})
SceneUnloadResult = TypedDict("SceneUnloadResult", {"success": 'bool', "scene": 'str', "path": 'str'})
ScriptExecuteResult1 = TypedDict("ScriptExecuteResult1", {"success": 'bool', "executed": 'bool', "result": 'Any', "output": 'str', "logs": 'List[ScriptExecuteResult1LogsItem]'})
ScriptExecuteResult1LogsItem = TypedDict("ScriptExecuteResult1LogsItem", {"type": 'Literal["Log", "Warning", "Error", "Assert", "Exception", "CompileError"]', "message": 'str'})
ScriptExecuteResult2 = TypedDict("ScriptExecuteResult2", {"success": 'bool', "method": 'str', "type": 'str', "result": 'Any'})
ScriptFindEventCallsEventsItem = TypedDict("ScriptFindEventCallsEventsItem", {"object": NotRequired['str'], "component": NotRequired['str'], "field": NotRequired['str'], "line": NotRequired['int'], "path": 'str', "target": 'str | None', "targetType": 'str | None', "method": 'str', "exists": 'bool | None'})
ScriptFindEventCallsResult = TypedDict("ScriptFindEventCallsResult", {"total": 'int', "nextCursor": NotRequired['str'], "warnings": NotRequired['List[str]'], "events": 'List[ScriptFindEventCallsEventsItem]'})
ScriptFindFieldUsesResult = TypedDict("ScriptFindFieldUsesResult", {"total": 'int', "nextCursor": NotRequired['str'], "warnings": NotRequired['List[str]'], "uses": 'List[ScriptFindFieldUsesUsesItem]'})
ScriptFindFieldUsesUsesItem = TypedDict("ScriptFindFieldUsesUsesItem", {"object": NotRequired['str'], "component": NotRequired['str'], "field": NotRequired['str'], "line": NotRequired['int'], "kind": 'Literal["value", "override", "animation"]', "path": 'str', "value": NotRequired['Any']})
ScriptLookUpMembersItem = TypedDict("ScriptLookUpMembersItem", {"name": 'str', "signature": 'str', "declaredBy": 'str', "obsolete": NotRequired['Obsolete']})
ScriptLookUpResult = TypedDict("ScriptLookUpResult", {"success": 'bool', "count": 'int', "total": 'int', "nextCursor": NotRequired['str'], "type": 'str', "kind": 'Literal["class", "struct", "interface", "enum", "delegate"]', "assembly": 'str', "baseTypes": 'List[str]', "obsolete": NotRequired['Obsolete'], "members": 'List[ScriptLookUpMembersItem]'})
ScriptReadResult = TypedDict("ScriptReadResult", {"success": 'bool', "content": 'str'})
ScriptWriteResult = TypedDict("ScriptWriteResult", {"success": 'bool', "path": 'str'})
ScriptableobjectCreateResult = TypedDict("ScriptableobjectCreateResult", {"success": 'bool', "path": 'str', "name": 'str', "type": 'str'})
ScriptableobjectGetFieldResult = TypedDict("ScriptableobjectGetFieldResult", {"success": 'bool', "field": 'str', "value": 'Any', "type": 'str'})
ScriptableobjectListAssetsItem = TypedDict("ScriptableobjectListAssetsItem", {"path": 'str', "name": 'str', "type": 'str'})
ScriptableobjectListResult = TypedDict("ScriptableobjectListResult", {"success": 'bool', "count": 'int', "total": 'int', "nextCursor": NotRequired['str'], "assets": 'List[ScriptableobjectListAssetsItem]'})
ScriptableobjectLoadResult = TypedDict("ScriptableobjectLoadResult", {"success": 'bool', "path": 'str', "name": 'str', "type": 'str', "fields": 'dict[str, Any]', "staleFields": NotRequired['dict[str, Any]'], "unsavedFields": NotRequired['List[str]']})
ScriptableobjectSaveResult = TypedDict("ScriptableobjectSaveResult", {"success": 'bool', "path": 'str'})
ScriptableobjectSetFieldResult = TypedDict("ScriptableobjectSetFieldResult", {"success": 'bool', "field": 'str', "saved": 'bool'})
SessionGetInfoResult = TypedDict("SessionGetInfoResult", {"success": 'bool', "project": 'str | None', "unityVersion": 'str | None', "platform": 'str', "dataPath": 'str', "isPlaying": 'bool', "isPaused": 'bool', "processId": 'int | None', "machineName": 'str | None', "sessionId": 'str | None', "projectPath": 'str', "addonVersion": 'str | None'})
ShaderGetInfoPropertiesItem = TypedDict("ShaderGetInfoPropertiesItem", {"name": 'str', "description": 'str', "type": 'str', "flags": 'str'})
ShaderGetInfoResult = TypedDict("ShaderGetInfoResult", {"success": 'bool', "name": 'str', "isSupported": 'bool', "renderQueue": 'int', "propertyCount": 'int', "properties": 'List[ShaderGetInfoPropertiesItem]'})
ShaderGetKeywordsResult = TypedDict("ShaderGetKeywordsResult", {"success": 'bool', "name": 'str', "keywords": 'List[str]'})
ShaderListResult = TypedDict("ShaderListResult", {"success": 'bool', "count": 'int', "total": 'int', "nextCursor": NotRequired['str'], "shaders": 'List[ShaderListShadersItem]'})
ShaderListShadersItem = TypedDict("ShaderListShadersItem", {"name": 'str | None', "path": 'str', "propertyCount": 'int | None', "isSupported": 'bool | None'})
Spread = TypedDict("Spread", {"min": 'float', "mean": 'float', "max": 'float'})
TestGetResultsResult = TypedDict("TestGetResultsResult", {"success": 'bool', "message": 'str', "passed": 'int', "failed": 'int', "skipped": 'int', "inconclusive": 'int', "duration": 'float', "total": 'int', "tests": 'List[TestGetResultsTestsItem]', "nextCursor": NotRequired['str']})
TestGetResultsTestsItem = TypedDict("TestGetResultsTestsItem", {"name": 'str', "status": 'Literal["Passed", "Failed", "Skipped", "Inconclusive"]', "duration": 'float', "message": 'str | None', "stackTrace": 'str | None'})
TestListResult = TypedDict("TestListResult", {"success": 'bool', "count": 'int', "total": 'int', "nextCursor": NotRequired['str'], "tests": 'List[TestListTestsItem]'})
TestListTestsItem = TypedDict("TestListTestsItem", {"name": 'str', "mode": 'Literal["EditMode", "PlayMode"]', "categories": 'List[str]'})
TestRunFailuresItem = TypedDict("TestRunFailuresItem", {"name": 'str', "status": 'Literal["Passed", "Failed", "Skipped", "Inconclusive"]', "duration": 'float', "message": 'str | None', "stackTrace": 'str | None'})
TestRunResult = TypedDict("TestRunResult", {"success": 'bool', "message": 'str', "passed": 'int', "failed": 'int', "skipped": 'int', "inconclusive": 'int', "duration": 'float', "total": 'int', "failures": 'List[TestRunFailuresItem]', "note": 'str'})
TextureCreateResult = TypedDict("TextureCreateResult", {"success": 'bool', "path": 'str', "width": 'int', "height": 'int', "color": 'str'})
TextureGetInfoResult = TypedDict("TextureGetInfoResult", {"success": 'bool', "path": 'str', "name": 'str', "width": 'int | None', "height": 'int | None', "format": 'str | None', "mipmapCount": 'int | None', "filterMode": 'str', "wrapMode": 'str', "isReadable": 'bool', "textureType": 'str | None', "maxTextureSize": 'int | None'})
TextureListResult = TypedDict("TextureListResult", {"success": 'bool', "count": 'int', "total": 'int', "nextCursor": NotRequired['str'], "textures": 'List[TextureListTexturesItem]'})
TextureListTexturesItem = TypedDict("TextureListTexturesItem", {"path": 'str', "name": 'str', "width": 'int | None', "height": 'int | None', "format": 'str | None'})
TextureResizeResult = TypedDict("TextureResizeResult", {"success": 'bool', "path": 'str', "width": 'int', "height": 'int', "maxTextureSize": 'int', "note": 'str'})
TextureSetPixelsResult = TypedDict("TextureSetPixelsResult", {"success": 'bool', "path": 'str', "x": 'int', "y": 'int', "width": 'int', "height": 'int', "color": 'str'})
TransformGetPositionResult = TypedDict("TransformGetPositionResult", {"success": 'bool', "x": 'Float', "y": 'Float', "z": 'Float'})
TransformGetRotationResult = TypedDict("TransformGetRotationResult", {"success": 'bool', "x": 'Float', "y": 'Float', "z": 'Float'})
TransformGetScaleResult = TypedDict("TransformGetScaleResult", {"success": 'bool', "x": 'Float', "y": 'Float', "z": 'Float'})
TransformSetPositionResult = TypedDict("TransformSetPositionResult", {"success": 'bool', "position": 'Vector'})
TransformSetRotationResult = TypedDict("TransformSetRotationResult", {"success": 'bool', "rotation": 'Vector'})
TransformSetScaleResult = TypedDict("TransformSetScaleResult", {"success": 'bool', "scale": 'Vector'})
UnityCliResult = TypedDict("UnityCliResult", {"exitCode": 'int', "stdout": NotRequired['str'], "envelope": NotRequired['dict[str, Any]'], "data": NotRequired['Any'], "stderr": 'str', "truncated": 'bool'})
Vector = TypedDict("Vector", {"x": 'Float', "y": 'Float', "z": 'Float'})
class AppTools(Protocol):
    def getState(self) -> AppGetStateResult: "Tell whether the Editor is playing or paused, with its version, frame rate and game time."
    def play(self, *, state: bool | None = None) -> AppPlayResult | Planned: "Enter Play mode, to try the game."
    def pause(self) -> AppPauseResult | Planned: "Pause Play mode, or resume it when it is paused."
    def stop(self) -> AppStopResult | Planned: "Leave Play mode. Changes made while playing are lost."
class AssetTools(Protocol):
    def find(self, *, cursor: str | None = None, folder: str | None = None, limit: int | None = None, maxCount: int | None = None, query: str | None = None, type: str | None = None) -> AssetFindResult: "Search assets by name and type. Use it to get paths and GUIDs."
    def copy(self, *, destination: str, source: str) -> AssetCopyResult | Planned: "Copy an asset. The copy gets a new GUID."
    def move(self, *, destination: str, source: str) -> AssetMoveResult | Planned: "Move or rename an asset, keeping references to it intact."
    def delete(self, *, path: str, moveToTrash: bool | None = None) -> AssetDeleteResult | Planned: "Delete an asset or folder. project.findReferences shows first what uses it."
    def refresh(self, *, forceUpdate: bool | None = None) -> AssetRefreshResult | Planned: "The same as editor.refresh."
    def import_(self, *, path: str, forceUpdate: bool | None = None) -> AssetImportResult | Planned: "Import one asset again, after its file changed. Like editor.refresh, it may reload scenes that changed on disk."
    def getPath(self, *, name: str | None = None, type: str | None = None) -> AssetGetPathResult: "Turn an asset's name into its path, packages included."
    def createFolder(self, *, path: str) -> AssetCreateFolderResult | Planned: "Create a folder, with any missing parents."
    def writeText(self, *, content: str, path: str) -> AssetWriteTextResult | Planned: "Write or replace a text file that is not Unity's YAML, also with Unity closed. It compiles nothing: editor.refresh does."
    def setImporter(self, *, path: str, clearOverride: bool | None = None, platform: str | None = None, settings: Mapping[str, Any] | None = None) -> AssetSetImporterResult | Planned: "Change an asset's import settings, for all platforms or one, and import it again."
    def inspectPackage(self, *, path: str, cursor: str | None = None, limit: int | None = None) -> AssetInspectPackageResult: "List the files in a .unitypackage, such as an Asset Store download, without importing it. Code is marked, and so is each file that would overwrite one of the project's."
    def importPackage(self, *, path: str) -> AssetImportPackageResult | Planned: "Import all of a .unitypackage. Its code then runs in the Editor, and its files overwrite those that they clash with. Call asset.inspectPackage first."
    def describe(self, *, path: str, select: str | None = None) -> AssetDescribeResult: "Summarise a saved asset: an Animator Controller's states and transitions, an animation clip's bindings, import settings such as texture compression, or project settings such as tags, layers and the physics collision matrix."
    def diff(self, *, cursor: str | None = None, from_: str | None = None, limit: int | None = None, maxDifferences: int | None = None, mergeBase: bool | None = None, path: Any | None = None, to: str | None = None) -> AssetDiffResult: "Show what changed between git revisions, by default from HEAD to the saved files: scenes, prefabs and assets by object, component and field, other text by lines. Use it to review changes before a commit."
    def getUsers(self, *, path: str, cursor: str | None = None, limit: int | None = None) -> AssetGetUsersResult: "Find the references to an asset, a script or a folder's contents in the saved files. Use it to see where it is used, and whether it is safe to delete or move."
    def getDependencies(self, *, path: str, cursor: str | None = None, limit: int | None = None, recursive: bool | None = None) -> AssetGetDependenciesResult: "List what a saved asset pulls in, directly and through other assets, largest first."
    def findMissing(self, *, cursor: str | None = None, folder: str | None = None, limit: int | None = None) -> AssetFindMissingResult: "Find broken references in the saved files: missing scripts, prefabs, assets, objects and UnityEvent methods."
    def findUnused(self, *, cursor: str | None = None, folder: str | None = None, limit: int | None = None) -> AssetFindUnusedResult: "List the saved assets that nothing in a build leads to, largest first. Read cannotKnow before deleting any."
    def checkMetas(self, *, cursor: str | None = None, folder: str | None = None, limit: int | None = None) -> AssetCheckMetasResult: "Find missing, orphaned and broken .meta files, and GUIDs that two assets share."
class BatchTools(Protocol):
    def execute(self, *, commands: Sequence[Any], atomic: bool | None = None, stopOnError: bool | None = None) -> BatchExecuteResult | Planned: "Run several Editor tools in one round trip. It is as risky as its riskiest command."
class BuildTools(Protocol):
    def player(self, *, development: bool | None = None, name: str | None = None, target: str | None = None) -> BuildPlayerResult | Planned: "Build the game from the build-settings scenes into the project's Builds folder."
class ComponentTools(Protocol):
    def add(self, *, gameObject: str, type: str) -> ComponentAddResult | PlannedObject: "Add a component to an object. component.list finds type names."
    def remove(self, *, gameObject: str, type: str, index: int | None = None) -> ComponentRemoveResult | Planned: "Take a component off an object."
    def get(self, *, gameObject: str, type: str, index: int | None = None, scene: str | None = None) -> ComponentGetResult: "Read a component's values. Use it to learn the field names that component.set takes."
    def set(self, *, field: str, gameObject: str, type: str, index: int | None = None, value: Any | None = None) -> ComponentSetResult | Planned: "Set one field of a component."
    @overload
    def list(self, *, prefix: str | None = None) -> List[str]: "Search the component types that can be added. For those on an object, use gameobject.getData."
    @overload
    def list(self, *, cursor: str | None = None, limit: int, prefix: str | None = None) -> Page[List[str]]: "Search the component types that can be added. For those on an object, use gameobject.getData."
class ConsoleTools(Protocol):
    def getLogs(self, *, count: int | None = None, includeStackTrace: bool | None = None, since: str | None = None, type: Literal["log", "warning", "error", "exception", "assert", "all"] | None = None) -> ConsoleGetLogsResult: "Read recent Console entries, oldest first. Use it to see what a change or a Play session logged."
    def getErrors(self, *, count: int | None = None, includeStackTrace: bool | None = None, includeWarnings: bool | None = None, since: str | None = None) -> ConsoleGetErrorsResult: "Read recent errors and exceptions, compile errors included. Check it after a compile or a failed action."
    def clear(self) -> ConsoleClearResult | Planned: "Empty the Console, so that the next read shows only new entries."
class DebugTools(Protocol):
    def log(self, *, level: Literal["log", "warning", "error"] | None = None, message: str | None = None) -> DebugLogResult: "Write a line to the Console, for instance to mark a step."
    def screenshot(self, *, camera: str | None = None, filename: str | None = None, frame: str | None = None, height: int | None = None, method: Literal["auto", "camera", "screencapture"] | None = None, superSize: int | None = None, view: Literal["game", "scene"] | None = None, width: int | None = None) -> DebugScreenshotResult: "Take a picture of the game, the Scene view or one object, to check how a change looks."
    @overload
    def hierarchy(self, *, depth: int | None = None, scene: str | None = None) -> str: "Outline the scene as indented text with component names. The cheapest way to see what it holds."
    @overload
    def hierarchy(self, *, cursor: str | None = None, depth: int | None = None, limit: int, scene: str | None = None) -> Page[str]: "Outline the scene as indented text with component names. The cheapest way to see what it holds."
class EditorTools(Protocol):
    def refresh(self, *, forceUpdate: bool | None = None) -> EditorRefreshResult | Planned: "Import files that changed on disk and compile changed scripts. Call it after editing files outside Unity. Open scenes that changed on disk are reloaded, unless they have unsaved changes."
    def recompile(self) -> EditorRecompileResult | Planned: "Compile the project's scripts, to learn whether they have errors. Like editor.refresh, it may reload scenes that changed on disk."
    def domainReload(self) -> EditorDomainReloadResult | Planned: "Reload the compiled scripts, which resets static state."
    def focusWindow(self, *, window: str | None = None) -> EditorFocusWindowResult: "Bring an Editor window to the front, opening it if needed."
    def listWindows(self) -> EditorListWindowsResult: "List the open Editor windows and tell which has the focus."
    def getState(self) -> EditorGetStateResult: "The same as app.getState."
    def play(self) -> EditorPlayResult | Planned: "Enter Play mode, to try the game."
    def stop(self) -> EditorStopResult | Planned: "Leave Play mode. Changes made while playing are lost."
    def pause(self) -> EditorPauseResult | Planned: "Pause Play mode, to inspect one moment. The stock add-on resumes on a second call."
    def unpause(self) -> EditorUnpauseResult | Planned: "Resume Play mode after a pause."
    def undo(self, *, steps: int | None = None) -> EditorUndoResult | Planned: "Undo the latest change, as Ctrl-Z does."
    def redo(self, *, steps: int | None = None) -> EditorRedoResult | Planned: "Redo what editor.undo took back."
    def getSelection(self, *, cursor: str | None = None, limit: int | None = None) -> EditorGetSelectionResult: "Read which objects and assets the user has selected."
    def setSelection(self, *, objects: Sequence[Any]) -> EditorSetSelectionResult | Planned: "Select objects or assets, to show them to the user or for a menu item."
    def getStats(self, *, frames: int | None = None) -> EditorGetStatsResult: "Measure frame times, draw calls and allocations while the game plays, and memory at any time."
class GameobjectTools(Protocol):
    @overload
    def find(self, *, depth: int | None = None, includeInactive: bool | None = None, name: str | None = None, scene: str | None = None, tag: str | None = None, type: str | None = None) -> List[ObjectTree]: "Find objects by name, tag or component type. Use it to get an object's id before changing it."
    @overload
    def find(self, *, cursor: str | None = None, depth: int | None = None, includeInactive: bool | None = None, limit: int, name: str | None = None, scene: str | None = None, tag: str | None = None, type: str | None = None) -> Page[List[ObjectTree]]: "Find objects by name, tag or component type. Use it to get an object's id before changing it."
    def getAll(self, *, activeOnly: bool | None = None, cursor: str | None = None, includePosition: bool | None = None, limit: int | None = None, maxCount: int | None = None, nameFilter: str | None = None, rootOnly: bool | None = None, scene: str | None = None) -> GameobjectGetAllResult: "List a scene's objects as flat rows. Use it to survey or filter many objects at once."
    def create(self, *, name: str | None = None, parent: str | None = None, position: Mapping[str, Any] | None = None, primitive: Literal["Cube", "Sphere", "Capsule", "Cylinder", "Plane", "Quad"] | None = None) -> ObjectTree | PlannedObject: "Add an empty object or a primitive shape to the active scene."
    def destroy(self, *, name: str) -> GameobjectDestroyResult | Planned: "Remove an object and its children from the scene. To hide it instead, use gameobject.setActive."
    def delete(self, *, name: str) -> GameobjectDeleteResult | Planned: "The same as gameobject.destroy."
    def getData(self, *, name: str, depth: int | None = None, includeComponents: bool | None = None, scene: str | None = None) -> ObjectTree: "Read one object: tag, layer, transform, component names and children. For a component's values, use component.get."
    def setActive(self, *, name: str, active: bool | None = None) -> GameobjectSetActiveResult | Planned: "Switch an object on or off without removing it."
    def setParent(self, *, child: str, parent: str | None = None, worldPositionStays: bool | None = None) -> GameobjectSetParentResult | Planned: "Move an object under another, or to the scene's root."
    def modify(self, *, name: str, layer: Any | None = None, newName: str | None = None, tag: str | None = None) -> GameobjectModifyResult | Planned: "Rename an object, or set its tag or layer."
    def duplicate(self, *, name: str, newName: str | None = None) -> GameobjectDuplicateResult | PlannedObject: "Copy an object with its children, beside the original."
class InputTools(Protocol):
    def keyPress(self, *, key: str, duration: float | None = None) -> InputKeyPressResult | Planned: "Press a key and release it, to test the running game."
    def keyDown(self, *, key: str) -> InputKeyDownResult | Planned: "Hold a key until input.keyUp."
    def keyUp(self, *, key: str) -> InputKeyUpResult | Planned: "Release a key held by input.keyDown."
    def type(self, *, text: str, elementName: str | None = None, interval: float | None = None) -> InputTypeResult | Planned: "Type text into a UI input field."
    def mouseMove(self, *, normalized: bool | None = None, x: float | None = None, y: float | None = None) -> InputMouseMoveResult | Planned: "Move the simulated pointer, for instance to hover."
    def mouseClick(self, *, button: int | None = None, clicks: int | None = None, normalized: bool | None = None, x: float | None = None, y: float | None = None) -> InputMouseClickResult | Planned: "Click at a screen position. For a named UI element, input.clickUI is surer."
    def mouseDrag(self, *, button: int | None = None, endX: float | None = None, endY: float | None = None, normalized: bool | None = None, startX: float | None = None, startY: float | None = None, steps: int | None = None) -> InputMouseDragResult | Planned: "Drag between two screen positions, for sliders and drag-and-drop."
    def mouseScroll(self, *, deltaX: float | None = None, deltaY: float | None = None) -> InputMouseScrollResult | Planned: "Turn the mouse wheel at the pointer."
    def getMousePosition(self) -> InputGetMousePositionResult: "Read the pointer's position and the screen's size, to aim a click."
    def clickUI(self, *, button: int | None = None, name: str | None = None, path: str | None = None) -> InputClickUIResult | Planned: "Click a uGUI or UI Toolkit element by name, such as a button or toggle."
    def listUI(self, *, cursor: str | None = None, filter: str | None = None, interactableOnly: bool | None = None, limit: int | None = None) -> InputListUIResult: "List the game's uGUI and UI Toolkit controls and texts, with their places on the screen."
class MaterialTools(Protocol):
    def create(self, *, color: str | None = None, metallic: float | None = None, name: str | None = None, path: str | None = None, shader: str | None = None, smoothness: float | None = None) -> MaterialCreateResult | Planned: "Create a material asset. material.assign then puts it on an object."
    def assign(self, *, target: str, material: str | None = None, materialIndex: int | None = None, materialName: str | None = None) -> MaterialAssignResult | Planned: "Put a material on an object's renderer."
    def modify(self, *, color: str | None = None, emission: str | None = None, emissionIntensity: float | None = None, metallic: float | None = None, name: str | None = None, path: str | None = None, smoothness: float | None = None, tilingX: float | None = None, tilingY: float | None = None) -> MaterialModifyResult | Planned: "Change a material's colour, surface, emission or tiling. Every object that uses it changes."
    def getInfo(self, *, name: str | None = None, path: str | None = None) -> MaterialGetInfoResult: "Read a material's shader and property values."
    def list(self, *, cursor: str | None = None, filter: str | None = None, folder: str | None = None, limit: int | None = None, maxCount: int | None = None) -> MaterialListResult: "List materials with their shaders."
class MenuTools(Protocol):
    def execute(self, *, menuPath: str) -> MenuExecuteResult | Planned: "Run a menu item, for features that no other tool reaches. One that opens a dialog blocks the Editor."
    def list(self, *, cursor: str | None = None, filter: str | None = None, limit: int | None = None) -> MenuListResult: "List the paths of the Editor's menu items, for menu.execute."
class PackageTools(Protocol):
    def add(self, *, package: str, timeout: int | None = None) -> PackageAddResult | Planned: "Install a package, whose code then runs in the Editor. Check its source with the user first."
    def remove(self, *, package: str, timeout: int | None = None) -> PackageRemoveResult | Planned: "Take a package out of the project."
    def list(self, *, cursor: str | None = None, includeBuiltIn: bool | None = None, limit: int | None = None, timeout: int | None = None) -> PackageListResult: "List the project's packages with their versions."
    def search(self, *, cursor: str | None = None, limit: int | None = None, query: str | None = None, timeout: int | None = None) -> PackageSearchResult: "Search Unity's registry for a package to install. Uses the network."
class PrefabTools(Protocol):
    def create(self, *, source: str, path: str | None = None) -> PrefabCreateResult | Planned: "Save a scene object as a prefab asset, to reuse it."
    def instantiate(self, *, name: str | None = None, newName: str | None = None, path: str | None = None, x: float | None = None, y: float | None = None, z: float | None = None) -> PrefabInstantiateResult | PlannedObject: "Place an instance of a prefab in the active scene."
    def open(self, *, name: str | None = None, path: str | None = None) -> PrefabOpenResult | Planned: "Open a prefab in Prefab Mode, so that object tools edit the prefab itself."
    def close(self, *, saveChanges: bool | None = None) -> PrefabCloseResult | Planned: "Leave Prefab Mode and return to the scene."
    def save(self) -> PrefabSaveResult | Planned: "Write the prefab that is open in Prefab Mode to disk."
    def apply(self, *, name: str) -> PrefabApplyResult | Planned: "Write all of an instance's overrides to its prefab, and so to every other instance."
    def revert(self, *, name: str) -> PrefabRevertResult | Planned: "Drop all of an instance's overrides, so that it matches its prefab again."
    def getOverrides(self, *, scene: str, cursor: str | None = None, limit: int | None = None, name: str | None = None) -> PrefabGetOverridesResult: "List how saved prefab instances or a variant differ from their source prefab: changed fields, added and removed parts, and stale overrides."
class SceneTools(Protocol):
    def list(self) -> List[SceneListResultItem]: "List the scenes in the build settings. For every scene file, use asset.find with type Scene."
    def getActive(self) -> SceneGetActiveResult: "Tell which scene is active. A cheap first call before working on objects."
    def getData(self, *, cursor: str | None = None, depth: int | None = None, limit: int | None = None, name: str | None = None) -> SceneGetDataResult: "Read a scene's object tree with transforms and component names. For a short outline, use debug.hierarchy."
    def load(self, *, name: str, additive: bool | None = None, mode: Literal["Single", "Additive"] | None = None) -> SceneLoadResult | Planned: "Load a build-settings scene in Play mode. In Edit mode, use scene.open."
    def open(self, *, discardChanges: bool | None = None, mode: Literal["Single", "Additive"] | None = None, name: str | None = None, path: str | None = None) -> SceneOpenResult | Planned: "Open a scene for editing."
    def save(self, *, path: str | None = None) -> SceneSaveResult | Planned: "Write the active scene to disk. Edits to objects stay in memory until this runs."
    def saveAll(self) -> SceneSaveAllResult | Planned: "Write every open scene to disk."
    def create(self, *, path: str, discardChanges: bool | None = None, empty: bool | None = None, mode: Literal["Single", "Additive"] | None = None) -> SceneCreateResult | Planned: "Create a scene file and open it."
    def listOpen(self) -> SceneListOpenResult: "List the open scenes and the prefab in Prefab Mode, to see which is active and what is unsaved."
    def setActive(self, *, name: str) -> SceneSetActiveResult | Planned: "Choose which open scene receives new objects and gives the lighting."
    def unload(self, *, name: str, discardChanges: bool | None = None) -> SceneUnloadResult | Planned: "Close one of several open scenes, in Edit or Play mode."
    def setBuildList(self, *, scenes: Sequence[Any]) -> SceneSetBuildListResult | Planned: "Replace the list of the build's scenes, which scene.list shows."
    def query(self, *, component: str | None = None, cursor: str | None = None, fields: Sequence[Any] | None = None, in_: Any | None = None, layer: Any | None = None, limit: int | None = None, name: str | None = None, tag: str | None = None, where: Mapping[str, Any] | None = None) -> SceneQueryResult: "Search all saved scenes and prefabs for objects by component, name, tag, layer or field value. Use it to find where a script is used, or which objects have a setting, across the whole project."
class ScriptTools(Protocol):
    def execute(self, *, args: str | None = None, code: str | None = None, method: str | None = None, target: str | None = None, type: str | None = None) -> ScriptExecuteResult1 | ScriptExecuteResult2 | Planned: "Run C# inside the Editor, with all its rights. Use it only when no other tool does the job."
    def read(self, *, path: str) -> ScriptReadResult: "Read a text file of the project, such as a script or shader."
    @overload
    def list(self, *, folder: str | None = None, pattern: str | None = None) -> List[str]: "List the C# files under a folder."
    @overload
    def list(self, *, cursor: str | None = None, folder: str | None = None, limit: int, pattern: str | None = None) -> Page[List[str]]: "List the C# files under a folder."
    def write(self, *, content: str, path: str, overwrite: bool | None = None, refresh: bool | None = None) -> ScriptWriteResult | Planned: "Write a text file, such as a C# script, and compile it. The code then runs in the Editor."
    def lookUp(self, *, type: str, cursor: str | None = None, limit: int | None = None, member: str | None = None) -> ScriptLookUpResult: "List a C# type's members as this Editor has them, and what is obsolete. Use it before writing code against an API."
    def findEventCalls(self, *, cursor: str | None = None, limit: int | None = None, method: str | None = None, type: str | None = None) -> ScriptFindEventCallsResult: "List the saved UnityEvent calls, such as a button's onClick listeners, and whether each method exists. Use it before you rename or remove a method."
    def findFieldUses(self, *, field: str, type: str, cursor: str | None = None, limit: int | None = None) -> ScriptFindFieldUsesResult: "List a serialized field's saved values, prefab overrides and animation bindings. Use it before you rename or remove the field."
class ScriptableobjectTools(Protocol):
    def create(self, *, type: str, name: str | None = None, path: str | None = None) -> ScriptableobjectCreateResult | Planned: "Create a ScriptableObject asset of one of the project's types."
    def load(self, *, name: str | None = None, path: str | None = None) -> ScriptableobjectLoadResult: "Read all the fields of a ScriptableObject asset."
    def save(self, *, path: str) -> ScriptableobjectSaveResult | Planned: "Write a ScriptableObject to disk, after scriptableobject.setField with save false."
    def getField(self, *, field: str, path: str) -> ScriptableobjectGetFieldResult: "Read one field of a ScriptableObject asset."
    def setField(self, *, field: str, path: str, value: Any, save: bool | None = None) -> ScriptableobjectSetFieldResult | Planned: "Set one field of a ScriptableObject asset."
    def list(self, *, cursor: str | None = None, folder: str | None = None, limit: int | None = None, maxCount: int | None = None, type: str | None = None) -> ScriptableobjectListResult: "List ScriptableObject assets with their types."
class SessionTools(Protocol):
    def getInfo(self) -> SessionGetInfoResult: "Tell which project and Unity version is answering. Use it to be sure of the target."
class ShaderTools(Protocol):
    def list(self, *, cursor: str | None = None, filter: str | None = None, includeBuiltIn: bool | None = None, limit: int | None = None, maxCount: int | None = None) -> ShaderListResult: "List shaders, to choose one for a material."
    def getInfo(self, *, name: str | None = None, path: str | None = None) -> ShaderGetInfoResult: "Read which properties a shader has."
    def getKeywords(self, *, name: str) -> ShaderGetKeywordsResult: "List the keywords that switch a shader's variants."
class TestTools(Protocol):
    def run(self, *, category: str | None = None, filter: str | None = None, mode: Literal["EditMode", "PlayMode"] | None = None) -> TestRunResult | Planned: "Run the project's tests. The stock add-on only starts them."
    def list(self, *, cursor: str | None = None, limit: int | None = None, testMode: Literal["EditMode", "PlayMode"] | None = None) -> TestListResult: "List the project's tests, to choose a filter for test.run."
    def getResults(self, *, cursor: str | None = None, limit: int | None = None) -> TestGetResultsResult: "Read the results of the latest test run."
class TextureTools(Protocol):
    def create(self, *, color: str | None = None, height: int | None = None, name: str | None = None, path: str | None = None, width: int | None = None) -> TextureCreateResult | Planned: "Create a PNG of one colour, for instance as a placeholder."
    def getInfo(self, *, name: str | None = None, path: str | None = None) -> TextureGetInfoResult: "Read a texture's size, format and import settings."
    def setPixels(self, *, path: str, color: str | None = None, height: int | None = None, width: int | None = None, x: int | None = None, y: int | None = None) -> TextureSetPixelsResult | Planned: "Fill a rectangle of a texture with one colour, rewriting its file."
    def resize(self, *, height: int, path: str, width: int) -> TextureResizeResult | Planned: "Limit a texture's imported size, to save memory. Its source file stays as it is."
    def list(self, *, cursor: str | None = None, filter: str | None = None, folder: str | None = None, limit: int | None = None, maxCount: int | None = None) -> TextureListResult: "List textures with their sizes."
class TransformTools(Protocol):
    def getPosition(self, *, name: str, scene: str | None = None) -> TransformGetPositionResult: "Read an object's world position."
    def getRotation(self, *, name: str, scene: str | None = None) -> TransformGetRotationResult: "Read an object's world rotation as Euler angles in degrees."
    def getScale(self, *, name: str, scene: str | None = None) -> TransformGetScaleResult: "Read an object's local scale."
    def setPosition(self, *, name: str, x: float | None = None, y: float | None = None, z: float | None = None) -> TransformSetPositionResult | Planned: "Move an object to a world position."
    def setRotation(self, *, name: str, x: float | None = None, y: float | None = None, z: float | None = None) -> TransformSetRotationResult | Planned: "Turn an object to world Euler angles in degrees."
    def setScale(self, *, name: str, x: float | None = None, y: float | None = None, z: float | None = None) -> TransformSetScaleResult | Planned: "Set an object's local scale."
class UnityTools(Protocol):
    def status(self) -> Any: "Through Unity's own CLI, list the running Editors that have the Pipeline package. Call it before the other unity tools."
    def listCommands(self, *, query: str | None = None) -> Any: "Through Unity's own CLI, list the Editor's Pipeline commands with their parameters. Names differ between releases, so look here first."
    def command(self, *, name: str, args: Mapping[str, Any] | None = None) -> Any | Planned: "Through Unity's own CLI, run one Pipeline command. It counts as read-only when the allowlist names pipeline.<name>."
    def eval(self, *, code: str) -> Any | Planned: "Through Unity's own CLI, run C# in the Editor. Use it where no command does the job."
    def cli(self, *, args: Sequence[Any]) -> UnityCliResult | Planned: "Run Unity's own CLI with any arguments: to create or open a project, install an Editor, test or build."
class Tools(Protocol):
    app: AppTools
    asset: AssetTools
    batch: BatchTools
    build: BuildTools
    component: ComponentTools
    console: ConsoleTools
    debug: DebugTools
    editor: EditorTools
    gameobject: GameobjectTools
    input: InputTools
    material: MaterialTools
    menu: MenuTools
    package: PackageTools
    prefab: PrefabTools
    scene: SceneTools
    script: ScriptTools
    scriptableobject: ScriptableobjectTools
    session: SessionTools
    shader: ShaderTools
    test: TestTools
    texture: TextureTools
    transform: TransformTools
    unity: UnityTools
