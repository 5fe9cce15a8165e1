import type { ReactNode } from 'react';
import { useCall } from '../app/calls';
import { Loaded, ScrollArea, Toolbar } from '../ui';
import { AgentServerSection, AppSection, NotesSection } from './app-sections';
import { FollowingSection } from './following-section';
import { ModelForm } from './model-form';
import { WhatIsSent } from './what-is-sent';

export function SettingsScreen(): ReactNode {
  const settings = useCall('models.settings', {});
  return (
    <>
      <Toolbar>
        <h1>Settings</h1>
      </Toolbar>
      <Loaded query={settings}>
        {(saved) => (
          <div className="settings">
            <ScrollArea label="Settings">
              <ModelForm saved={saved} />
              <NotesSection />
              <FollowingSection />
              <AgentServerSection />
              <AppSection />
            </ScrollArea>
            <ScrollArea label="What will be sent" className="settings-sent">
              <WhatIsSent saved={saved} />
            </ScrollArea>
          </div>
        )}
      </Loaded>
    </>
  );
}
