; The Windows installer: for one user, with no administrator. windows.py gives the capitalised values.
!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
  Target amd64-unicode ; Wine may have no 32-bit half. NSIS for Windows has only 32-bit stubs, which will do.
!else
  Unicode true
!endif
!include MUI2.nsh
!include FileFunc.nsh
!include LogicLib.nsh

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\mipgui"
!define STUDY_KEY "Software\Classes\mipgui.study"

Name "mipgui"
OutFile "${OUTPUT}"
RequestExecutionLevel user
ManifestDPIAware true
InstallDir "$LOCALAPPDATA\Programs\mipgui"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" "InstallLocation"
BrandingText "mipgui ${VERSION}"
SetCompressor /SOLID ${COMPRESSOR}
!if ${COMPRESSOR} == lzma
  SetCompressorDictSize 48 ; Wide enough to see that mipgui.exe repeats mipgui.com.
!endif

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "mipgui"
VIAddVersionKey FileDescription "mipgui installer"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "the mipgui authors"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "${SUMMARY}.$\r$\n$\r$\nmipgui will be installed for you alone, so no administrator is needed. An earlier version is replaced, and your studies are kept."
!define MUI_FINISHPAGE_RUN "$INSTDIR\mipgui.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "mipgui will be removed. Your studies and data files will stay where they are."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE "English"

; A running program's file cannot be opened for writing.
!macro RequireClosed FILE
  ${DoWhile} ${FileExists} "$INSTDIR\${FILE}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${FILE}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "mipgui is open. Save your study, close it, and press Retry." /SD IDCANCEL IDCANCEL`
      Abort
    ${EndIf}
  ${Loop}
!macroend

; By name, never the whole folder: a user may have saved a study in it.
!macro RemoveProgram
  !insertmacro RequireClosed "mipgui.exe"
  !insertmacro RequireClosed "mipgui.com"
  ${If} ${FileExists} "$INSTDIR\_internal\mipgui\*.*"
    RMDir /r "$INSTDIR\_internal"
  ${EndIf}
  Delete "$INSTDIR\mipgui.exe"
  Delete "$INSTDIR\mipgui.com"
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${PROGRAM}\*.*"
  WriteUninstaller "$INSTDIR\uninstall.exe"

  SetOutPath "$DOCUMENTS" ; Where the shortcuts start.
  CreateShortcut "$SMPROGRAMS\mipgui.lnk" "$INSTDIR\mipgui.exe"
  ; The user's own PATH is left alone: NSIS would cut a long one short.
  CreateShortcut "$SMPROGRAMS\mipgui command prompt.lnk" "$SYSDIR\cmd.exe" '/k set "PATH=$INSTDIR;%PATH%"'

  WriteRegStr HKCU "Software\Classes\.mipgui" "" "mipgui.study"
  WriteRegStr HKCU "${STUDY_KEY}" "" "mipgui study"
  WriteRegStr HKCU "${STUDY_KEY}\DefaultIcon" "" "$INSTDIR\mipgui.exe,0"
  WriteRegStr HKCU "${STUDY_KEY}\shell\open\command" "" '"$INSTDIR\mipgui.exe" "%1"'
  ${RefreshShellIcons}

  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayName" "mipgui"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayIcon" "$INSTDIR\mipgui.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "Publisher" "the mipgui authors"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "UninstallString" '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" "QuietUninstallString" '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "NoModify" 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "NoRepair" 1
  SectionGetSize 0 $0
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "EstimatedSize" $0
SectionEnd

Section "Uninstall"
  !insertmacro RemoveProgram
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\mipgui.lnk"
  Delete "$SMPROGRAMS\mipgui command prompt.lnk"
  ; The recovery copies of unsaved studies lie beside this cache, and stay.
  RMDir /r "$LOCALAPPDATA\mipgui\Cache"
  RMDir "$LOCALAPPDATA\mipgui"
  DeleteRegKey HKCU "Software\Classes\.mipgui"
  DeleteRegKey HKCU "${STUDY_KEY}"
  DeleteRegKey HKCU "Software\mipgui"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
  ${RefreshShellIcons}
SectionEnd
